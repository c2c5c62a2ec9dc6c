export { AcknowledgementsPage as default } from "@/components/acknowledgements/acknowledgements-page";
