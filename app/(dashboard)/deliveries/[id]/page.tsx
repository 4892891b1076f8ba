export { default } from "@/app/(dashboard)/deliveries/page";
