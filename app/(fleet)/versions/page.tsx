export { VersionsScreen as default } from "@/components/versions/versions-screen";
