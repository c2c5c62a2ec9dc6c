export { CataloguePage as default } from "@/components/catalogue/catalogue-page";
