export { NumaScreen as default } from "@/components/numa/numa-screen";
