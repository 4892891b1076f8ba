import { linkPage } from "../link-page";

const page = linkPage("setup");

export const generateMetadata = page.generateMetadata;
export default page.Page;
