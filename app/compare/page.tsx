export { ComparePage as default } from "@/components/history/compare-page";
