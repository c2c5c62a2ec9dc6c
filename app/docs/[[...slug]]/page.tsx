export { DocsPage as default } from "@/components/docs/docs-page";
