import { linkPage } from "../link-page";

const page = linkPage("invite");

export const generateMetadata = page.generateMetadata;
export default page.Page;
