export { ClusterPage as default } from "@/components/history/cluster-page";
