export { SnapshotLayout as default } from "@/components/snapshot/snapshot-layout";
