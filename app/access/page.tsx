export { AccessPage as default } from "@/components/access/access-page";
