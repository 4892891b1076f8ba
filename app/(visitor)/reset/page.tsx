import { linkPage } from "../link-page";

const page = linkPage("reset");

export const generateMetadata = page.generateMetadata;
export default page.Page;
