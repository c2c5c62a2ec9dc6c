export { SnapshotsPage as default } from "@/components/home/snapshots-page";
