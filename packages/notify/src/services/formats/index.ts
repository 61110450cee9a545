export { bodyOfType } from "./body.ts";
export { type Format, plain } from "./format.ts";
export { isJsonFormat, jsonBody, jsonList, jsonObject, slackList } from "./json.ts";
export {
  adaptiveCardMarkdown,
  googleChatText,
  linksOnly,
  mattermostMarkdown,
  messageCardMarkdown,
} from "./markdown.ts";
export { html, slackText } from "./markup.ts";
export { telegramMarkdown } from "./telegram.ts";
export { urlPath } from "./url.ts";
export { yamlList } from "./yaml.ts";
