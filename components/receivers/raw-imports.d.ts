/** A file's text. The rule for it is in next.config.js. */
declare module "*?raw" {
  const content: string;
  export default content;
}
