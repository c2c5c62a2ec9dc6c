export { RolloutsScreen as default } from "@/components/rollouts/rollouts-screen";
