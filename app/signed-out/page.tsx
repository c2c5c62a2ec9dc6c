export { SignedOutPage as default } from "@/components/access/signed-out-page";
