export { ChangesPage as default } from "@/components/changes/changes-page";
