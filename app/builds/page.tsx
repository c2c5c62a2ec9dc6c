export { BuildsPage as default } from "@/components/preflight/builds-page";
