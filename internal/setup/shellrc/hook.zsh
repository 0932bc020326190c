# shellfirm's hook for zsh. "builtin" keeps the user's aliases, such as print=lpr, out of it.
# It does not see the commands that fc or r replay.

# $3 is the whole command, with aliases and history already expanded.
__shellfirm_preexec() {
  { local __shellfirm_dialect=zsh __shellfirm_code=0 __shellfirm_try __shellfirm_options="${(kvj: :)options[@]}"; } 2>/dev/null
  [[ -o interactivecomments ]] || __shellfirm_dialect=zsh-no-comments
  emulate -L zsh -o no_xtrace
  [[ -n $3 && ! -f $__shellfirm_off ]] || return 0
  if ! builtin whence -p shellfirm >/dev/null; then
    builtin print -ru2 'shellfirm: warning: not found on PATH, so this line runs unchecked'
    return 0
  fi
  __shellfirm_check "$3" --can-edit >&2 || __shellfirm_code=$?
  case $__shellfirm_code in
    0) return 0 ;;
    10) typeset -g __shellfirm_saved=1 __shellfirm_jobs="$jobstates"; return 0 ;;
    65 | 130) ;;
    66) builtin print -rz -- "${1:-$3}" ;;
    *) __shellfirm_died "$3" || return 0 ;;
  esac
  builtin trap - INT
  builtin kill -INT $$ # No return value stops the line, but an interrupt does.
}

# Succeeds if the line $1 has to be stopped, and fails if the install is broken.
__shellfirm_died() {
  # Short of memory, the program starts only now and then.
  for __shellfirm_try in 1 2 3; do
    __shellfirm_check true --test 2>/dev/null || continue
    command stty icanon echo isig iexten icrnl 2>/dev/null # zsh would keep the modes of a killed challenge.
    builtin print -ru2 $'\n'"shellfirm: the check died with status $__shellfirm_code, so this line was not run"
    __shellfirm_check "$1" --died $__shellfirm_code 2>/dev/null
    return 0
  done
  # A limit on memory is no broken install, but it may be one that cannot be lifted.
  if [[ $(builtin ulimit -v)$(builtin ulimit -d) == *[0-9]* && $1 != "$__shellfirm_held" ]]; then
    typeset -g __shellfirm_held=$1
    builtin print -ru2 'shellfirm: the check cannot start within the memory that ulimit allows; enter the line again to run it unchecked'
    return 0
  fi
  typeset -g __shellfirm_held=
  builtin print -ru2 "shellfirm: warning: the check failed with status $__shellfirm_code, so this line runs unchecked"
  return 1
}

# Arguments: the line, then more flags.
__shellfirm_check() {
  __shellfirm_request "$1" | command shellfirm pre-command --dialect $__shellfirm_dialect --stdin --call "$__shellfirm_call" "${@:2}"
}

# After a line that saved something, has undo note what it left, unless it left a job that may write more.
__shellfirm_finish() {
  { emulate -L zsh -o no_xtrace; } 2>/dev/null
  [[ -n $__shellfirm_saved ]] || return 0
  __shellfirm_saved=
  local pid
  for pid in ${${jobstates#*:*:}%%=*}; do
    [[ $__shellfirm_jobs == *:$pid=* ]] || return 0
  done
  command shellfirm post-command --call "$__shellfirm_call" </dev/null >/dev/null 2>&1 || :
}

# Prints the line $1, the options, the variables and functions that the line names, then the aliases.
__shellfirm_request() {
  builtin printf '%s\0-o=%s' "$1" "$__shellfirm_options"
  [[ -z $CDPATH ]] || builtin printf '\0CDPATH=%s' "$CDPATH"
  builtin setopt extended_glob
  local __shellfirm_name
  for __shellfirm_name in ${(u)${(M)${${${(s:$:)${:- $1}}#\{}##[#=~^]#}##[[:IDENT:]]##}}; do
    case ${(Pt)__shellfirm_name} in
      *special* | *local*) ;;
      array*) ((${(P)#__shellfirm_name})) && builtin printf "\\0$__shellfirm_name+=%s" "${(@P)__shellfirm_name}" ;;
      scalar* | integer*) builtin printf '\0%s=%s' $__shellfirm_name "${(P)__shellfirm_name}" ;;
    esac
  done
  # The first few functions that the start of the line leads to.
  local -aU __shellfirm_words=(${(z)1[1,2000]})
  local -i __shellfirm_at __shellfirm_sent
  while ((++__shellfirm_at <= $#__shellfirm_words && __shellfirm_sent < 16)); do
    __shellfirm_name=$__shellfirm_words[__shellfirm_at]
    [[ $__shellfirm_name == [[:alnum:]_.:-]## ]] && (($+functions[$__shellfirm_name] && ++__shellfirm_sent)) || continue
    builtin printf '\0%s()=%s() {\n%s\n}' $__shellfirm_name $__shellfirm_name "$functions[$__shellfirm_name]"
    __shellfirm_words+=(${(z)${functions[$__shellfirm_name]}[1,2000]})
  done
  # zsh expands the aliases inside these only when it runs them.
  if (($#aliases)) && [[ $1 == *([\$\<\>=]\(|\`|eval)* ]]; then
    builtin printf '\0%s' "${(@k)aliases}" "${(@v)aliases}"
  fi
}

# The Rust shellfirm's plugin would ask a second time. It is a preexec function or
# the accept-line widget, which other plugins may have wrapped, so only its body changes.
__shellfirm_replace_plugin() {
  if ((${+functions[shellfirm-pre-command]})); then
    functions[shellfirm-pre-command]='if builtin zle; then builtin zle .accept-line; fi'
  fi
}

# The hook comes first, so that no other one hears of a line that does not run.
if [[ -o interactive ]]; then
  () {
    emulate -L zsh
    typeset -g __shellfirm_call=$HOST:$$
    typeset -gx SHELLFIRM_SHELL=$__shellfirm_call
    # "shellfirm uninstall" writes this file to stop the shells that are open.
    typeset -g __shellfirm_off=$HOME/.local/state/shellfirm/uninstalled/zsh
    if [[ -f $__shellfirm_off ]]; then command rm -f -- $__shellfirm_off; fi
    typeset -ga preexec_functions precmd_functions
    precmd_functions=(${precmd_functions:#__shellfirm_(finish|replace_plugin)} __shellfirm_finish __shellfirm_replace_plugin)
    preexec_functions=(__shellfirm_preexec ${preexec_functions:#__shellfirm_preexec})
  }
fi
