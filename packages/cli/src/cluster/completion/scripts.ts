// Each script completes the program of this name by asking it.
import { COMPLETE } from "../words.ts";

/** The last line of an answer says whether the shell should offer paths. */
export const PATHS = ":0";
export const NO_PATHS = ":4";

const bash = (name: string): string => `# Load with: source <(${name} completion bash)
_rollstate() {
  local line="\${COMP_LINE:0:COMP_POINT}" words word
  # COMP_WORDS is also cut at each = and :, which flags and the names of contexts hold.
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  local whole="\${words[\${#words[@]}-1]}" program="\${words[0]}"
  local kept="\${whole%"$2"}"
  kept="\${kept#--*=}"
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do
    if [[ $word == ${PATHS} ]]; then
      compopt -o default 2>/dev/null
    elif [[ $word != ${NO_PATHS} ]]; then
      printf -v word %q "\${word#"$kept"}"
      COMPREPLY+=("$word")
    fi
  done < <("\${program/#\\~/$HOME}" ${COMPLETE} "\${words[@]:1}" 2>/dev/null)
}
complete -F _rollstate ${name}
`;

const zsh = (name: string): string => `#compdef ${name}
# Load with: source <(${name} completion zsh)
_${name}() {
  local -a lines
  lines=(\${(f)"$(\${~words[1]} ${COMPLETE} "\${(@Q)words[2,CURRENT-1]}" "\${(Q)PREFIX}" 2>/dev/null)"})
  compset -P 1 '--*='
  if [[ $lines[-1] == ${PATHS} ]]; then
    _files
  else
    lines=("\${(@)\${(@)\${(@)lines[1,-2]}//:/\\\\:}/$'\\t'/:}")
    _describe ${name} lines
  fi
}
if [[ $funcstack[1] == _${name} ]]; then _${name}; else compdef _${name} ${name}; fi
`;

const fish = (name: string): string => `# Load with: ${name} completion fish | source
function __rollstate_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l lines ($words[1] ${COMPLETE} $words[2..] "$word" 2>/dev/null)
    if test "$lines[-1]" = ${PATHS}
        # Fish completes paths for a command that it does not know.
        complete -C "__rollstate_paths $word"
    else
        set -l flag (string match -r -- '^--[^=]+=' "$word")
        string join \\n -- "$flag"(string match -v -- ${NO_PATHS} $lines)
    end
end
complete -c ${name} -f -a '(__rollstate_complete)'
`;

export const SCRIPTS = { bash, zsh, fish };
