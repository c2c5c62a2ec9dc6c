export { PreflightPage as default } from "@/components/preflight/preflight-page";
