// What the templates of notifications share with conditions, as both follow Go.
export { toBytes, toText } from "./bytes.ts";
export { ExprError, fail as failExpression } from "./error.ts";
export { callMethod as callTimeMethod } from "./functions/time.ts";
export { Budget } from "./limits.ts";
export { compilePattern, type Pattern } from "./pattern.ts";
export { print as printGoValue } from "./print.ts";
export { civilOf, formatByLayout, offsetIn, parseByLayout } from "./time-layout.ts";
export { compileExpression, Environment, type Expression } from "./trigger.ts";
export { Duration as GoDuration, Time as GoTime } from "./value.ts";
