export { HashesScreen as default } from "@/components/hashes/hashes-screen";
