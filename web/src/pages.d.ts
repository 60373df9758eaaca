// The build turns a Markdown page into HTML.

declare module "*.md" {
  const html: string;
  export default html;
}
