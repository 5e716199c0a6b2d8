// Each script only passes the words to `gpugraph __complete`, so an installed one stays right after an upgrade.

const BASH = `_gpugraph() {
  local line=\${COMP_LINE:0:COMP_POINT} words candidate
  read -ra words <<< "$line"
  [[ $line == *[[:space:]] ]] && words+=('')
  # Bash replaces only what follows the last colon, as in the name of an EKS context.
  local value=\${words[\${#words[@]}-1]#-*=}
  local kept=\${value%"\${value##*:}"}
  COMPREPLY=()
  while IFS=$'\\t' read -r candidate _; do
    case $candidate in
      :0) compopt -o default 2>/dev/null ;;
      :*) ;;
      *) COMPREPLY+=("$(printf %q "\${candidate#"$kept"}")") ;;
    esac
  done < <("$1" __complete "\${words[@]:1}" 2>/dev/null)
}
complete -F _gpugraph gpugraph`;

const ZSH = `#compdef gpugraph
_gpugraph() {
  local -a lines=("\${(@f)$("$words[1]" __complete "\${(@)words[2,CURRENT]}" 2>/dev/null)}")
  local tab=$'\\t'
  local -a candidates=("\${(@)\${(@)lines[1,-2]//:/\\\\:}/$tab/:}")
  compset -P '-*='
  if [[ $lines[-1] == :0 ]]; then _files; else _describe gpugraph candidates; fi
}
if [[ $funcstack[1] == _gpugraph ]]; then _gpugraph; else compdef _gpugraph gpugraph; fi`;

const FISH = `function __gpugraph_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l flag (string match -r -- '^-[^=]*=' "$current")
    set -l lines ($words[1] __complete $words[2..] "$current" 2>/dev/null)
    if test "$lines[-1]" = :0
        set lines (__fish_complete_path (string replace -r -- '^-[^=]*=' '' "$current"))
    else
        set -e lines[-1]
    end
    string join -- \\n "$flag"$lines
end
complete -c gpugraph -f -a '(__gpugraph_complete)'`;

export const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH };
