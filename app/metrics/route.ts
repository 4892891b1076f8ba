export { handleApi as GET } from "@/app/_server/api";
