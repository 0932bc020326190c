# shellfirm's hook for zsh. "builtin" keeps the user's aliases, such as print=lpr, out of it.

# $3 is the whole command, with aliases and history already expanded.
__shellfirm_preexec() {
  local __shellfirm_dialect=zsh __shellfirm_code=0
  [[ -o interactivecomments ]] || __shellfirm_dialect=zsh-no-comments
  emulate -L zsh -o no_xtrace
  [[ -n $3 ]] || return 0
  if ! builtin whence -p shellfirm >/dev/null; then
    builtin print -ru2 'shellfirm: warning: not found on PATH, so this line runs unchecked'
    return 0
  fi
  __shellfirm_request "$3" | command shellfirm pre-command --dialect $__shellfirm_dialect --stdin || __shellfirm_code=$?
  case $__shellfirm_code in
    0) ;;
    65 | 130) builtin trap - INT; builtin kill -INT $$ ;; # No return value stops the line, but an interrupt does.
    *) builtin print -ru2 "shellfirm: warning: the check failed with status $__shellfirm_code, so this line runs unchecked" ;;
  esac
}

__shellfirm_request() {
  builtin print -rn -- "$1"
  # zsh expands the aliases inside these only when it runs them.
  if (($#aliases)) && [[ $1 == *([\$\<\>=]\(|\`|eval)* ]]; then
    builtin printf '\0%s' "${(@k)aliases}" "${(@v)aliases}"
  fi
}

# "shellfirm status" asks a fresh shell whether the hook is still in place.
__shellfirm_active() {
  emulate -L zsh
  ((${preexec_functions[(Ie)__shellfirm_preexec]}))
}

# The hook comes first, so that no other one hears of a line that does not run.
if [[ -o interactive ]]; then
  () {
    emulate -L zsh
    typeset -ga preexec_functions
    preexec_functions=(__shellfirm_preexec ${preexec_functions:#__shellfirm_preexec})
  }
fi
