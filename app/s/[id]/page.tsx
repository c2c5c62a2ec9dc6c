export { FindingsPage as default } from "@/components/findings/findings-page";
