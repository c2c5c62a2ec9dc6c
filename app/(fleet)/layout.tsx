export { FleetLayout as default } from "@/components/fleet/fleet-layout";
