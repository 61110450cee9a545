// Each script asks `rollstate __complete`, which answers `:files`, or a line for each word with a tab and its meaning.

const bash = `# Load with: source <(rollstate completion bash)
_rollstate() {
  local line="\${COMP_LINE:0:COMP_POINT}" words word
  # COMP_WORDS is also cut at each = and :, which flags and the names of contexts hold.
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  local whole="\${words[\${#words[@]}-1]}" program="\${words[0]}"
  local kept="\${whole%"$2"}"
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do
    if [[ $word == :files ]]; then
      compopt -o default 2>/dev/null
    else
      printf -v word %q "\${word#"$kept"}"
      COMPREPLY+=("$word")
    fi
  done < <("\${program/#\\~/$HOME}" __complete -- "\${words[@]:1}" 2>/dev/null)
}
complete -F _rollstate rollstate
`;

const zsh = `#compdef rollstate
# Load with: source <(rollstate completion zsh)
_rollstate() {
  local -a lines
  lines=(\${(f)"$(\${~words[1]} __complete -- "\${(@Q)words[2,CURRENT-1]}" "\${(Q)PREFIX}" 2>/dev/null)"})
  if [[ $lines[1] == :files ]]; then
    compset -P '-*='
    _files
  else
    lines=("\${(@)\${(@)lines//:/\\\\:}/$'\\t'/:}")
    _describe rollstate lines
  fi
}
if [[ $funcstack[1] == _rollstate ]]; then _rollstate; else compdef _rollstate rollstate; fi
`;

const fish = `# Load with: rollstate completion fish | source
function __rollstate_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l lines ($words[1] __complete -- $words[2..] "$word" 2>/dev/null)
    if test "$lines[1]" = :files
        # Fish completes paths for a command that it does not know.
        complete -C "__rollstate_paths $word"
    else
        string join \\n -- $lines
    end
end
complete -c rollstate -f -a '(__rollstate_complete)'
`;

export const SCRIPTS = { bash, zsh, fish };
