# shellcheck shell=bash
# shellfirm's hook for bash. It has to parse in bash 3.2, and to work under "set -eu".

# The user's aliases would be built into these functions as they are read.
__shellfirm_aliases=-u
if shopt -q expand_aliases; then __shellfirm_aliases=-s; fi
shopt -u expand_aliases

# Fails if the line $1 is refused. Any other trouble lets it run, with a warning.
__shellfirm_allows() {
  if ! type -P shellfirm >/dev/null; then
    printf 'shellfirm: warning: not found on PATH, so this line runs unchecked\n' >&2
    return 0
  fi
  export -n READLINE_LINE __shellfirm_line # No program starts with a very long line in its environment.
  local __shellfirm_code=0
  __shellfirm_request "$@" | command shellfirm pre-command --dialect bash --stdin || __shellfirm_code=$?
  case $__shellfirm_code in
    0) ;;
    65 | 130) return 1 ;;
    *) printf 'shellfirm: warning: the check failed with status %s, so this line runs unchecked\n' "$__shellfirm_code" >&2 ;;
  esac
}

# Prints the line $1, then the aliases if $2 is set.
__shellfirm_request() {
  printf '%s' "$1"
  if [[ -n ${2-} ]]; then printf '\0%s' "${!BASH_ALIASES[@]}" "${BASH_ALIASES[@]}"; fi
}

# Has the command $1 run before each prompt, after those that read $?. It fails
# where PROMPT_COMMAND is read-only; a plain assignment would abort the caller there.
__shellfirm_before_prompts() {
  if declare -F __bp_precmd_invoke_cmd >/dev/null; then # bash-preexec has to come last.
    [[ ${precmd_functions[*]-} == *$1* ]] || precmd_functions+=("$1")
  elif [[ ${PROMPT_COMMAND[*]-} != *$1* ]]; then
    # Many people export it, so it must do nothing in a child shell that lacks the hook.
    local earlier=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}
    printf -v PROMPT_COMMAND '%s' "$earlier\${__shellfirm_loaded:+$1}" 2>/dev/null
  fi
}

# With a line editor, each key that runs a line types two private keys instead.
# The first calls __shellfirm_enter, which decides what the second one does.

__shellfirm_bind_keys() {
  local keymap
  for keymap in emacs vi-insert vi-command; do
    __shellfirm_bind "$keymap" '\C-m' 7301 accept-line
    __shellfirm_bind "$keymap" '\C-j' 7301 accept-line
  done
  __shellfirm_bind vi-insert '\C-d' 7302 vi-eof-maybe
  __shellfirm_bind vi-command '\C-d' 7302 vi-eof-maybe
  if [[ $(bind -m emacs -q operate-and-get-next) == *'\C-o'* ]]; then
    __shellfirm_bind emacs '\C-o' 7303 operate-and-get-next
  fi
  shopt -s histverify # What "!!" expands to comes back through the hook.
  __shellfirm_track_continuation
}

# Arguments: keymap, key, the number of a private key, what the key did before.
# Passing "$_" as the last argument leaves it as it was.
__shellfirm_bind() {
  bind -m "$1" -x "\"\\e[$3~\": __shellfirm_enter $4 \"\$_\""
  bind -m "$1" "\"$2\": \"\\e[$3~\\e[7300~\""
}

__shellfirm_enter() {
  { local -; set +x; } 2>/dev/null
  local __shellfirm_refusal=redraw-current-line
  if [[ -o vi ]]; then __shellfirm_refusal=vi-insertion-mode; fi
  bind "\"\\e[7300~\": $__shellfirm_refusal"
  local __shellfirm_at_ps2=${__shellfirm_continued:-0}
  __shellfirm_track_continuation
  if ((__shellfirm_at_ps2)); then
    __shellfirm_line+=$'\n'$READLINE_LINE
  else
    __shellfirm_line=$READLINE_LINE
  fi

  if [[ -z $__shellfirm_line ]] || __shellfirm_allows "$__shellfirm_line" with-aliases; then
    bind "\"\\e[7300~\": $1"
    return
  fi
  READLINE_LINE='' READLINE_POINT=0
  if ((__shellfirm_at_ps2)); then builtin kill -INT $$; fi # Drops the earlier lines too.
}

# The editor only holds the last line of a continued command, so PS2 raises a
# flag as it expands. Prompt themes overwrite PS2, so this is redone each time.
__shellfirm_track_continuation() {
  __shellfirm_flag_in PS2 1
  __shellfirm_before_prompts __shellfirm_new_line || __shellfirm_flag_in PS1 0
  __shellfirm_continued=0
}

# Has the prompt named $1 set the flag to $2, unless it is read-only.
__shellfirm_flag_in() {
  local flag="\${__shellfirm_nothing[__shellfirm_continued=$2]-}"
  if shopt -q promptvars && [[ ${!1-} != *"$flag"* ]]; then printf -v "$1" '%s' "${!1-}$flag" 2>/dev/null || :; fi
}

__shellfirm_new_line() {
  { local code=$? -; set +x; } 2>/dev/null
  __shellfirm_continued=0
  __shellfirm_spare_preexec
  return "$code"
}

# Old versions of bash-preexec take a key binding for the typed command, so they
# would announce the previous line now and nothing later. This has them ignore bindings.
__shellfirm_spare_preexec() {
  [[ -z ${__shellfirm_preexec-} ]] && declare -F __bp_preexec_invoke_exec >/dev/null || return 0
  __shellfirm_preexec=$(declare -f __bp_preexec_invoke_exec)
  [[ $__shellfirm_preexec != *READLINE_* ]] || return 0
  eval "__shellfirm$__shellfirm_preexec"
  # shellcheck disable=SC2317 # Its DEBUG trap calls it.
  __bp_preexec_invoke_exec() { [[ -n ${READLINE_POINT-} ]] || __shellfirm__bp_preexec_invoke_exec "$@"; }
}

# Without one, or before bash 5.1, a DEBUG trap sees each command as it is due.
# In 5.0, Ctrl-O would get past the bindings, and a refusal at PS2 would swallow the next line.

__shellfirm_use_trap() {
  set -o functrace # Subshells, and __shellfirm_arm, see the trap.
  __shellfirm_before_prompts __shellfirm_arm ||
    printf 'shellfirm: warning: PROMPT_COMMAND is read-only, so lines run unchecked\n' >&2
}

__shellfirm_arm() {
  local code=$? other newline=$'\n'
  __shellfirm_stage=first __shellfirm_line='' __shellfirm_skipped=0
  __shellfirm_last_entry=$(HISTTIMEFORMAT='' builtin history 1)
  __shellfirm_before_prompts __shellfirm_arm # bash-preexec, if loaded since, is about to replace the trap.
  shopt -s extdebug # The trap can skip a command. In a start-up file, this would load a debugger.
  other=$(trap -p DEBUG)
  if [[ $other != *__shellfirm_trap* ]]; then
    eval "set -- $other"
    # shellcheck disable=SC2064 # The other trap's text is wanted now.
    trap "${3:+$3$newline}"'__shellfirm_trap "$_" || { __shellfirm_spinning && ! break 999 2>/dev/null; }' DEBUG
  fi
  return "$code"
}

__shellfirm_trap() {
  # Functions, completion and the prompt's own commands were not typed.
  if [[ ${#FUNCNAME[@]} -gt 1 || -n ${COMP_LINE-} ||
    " ${PROMPT_COMMAND[*]-} ${PS1-} " == *[![:alnum:]_]"$BASH_COMMAND"[![:alnum:]_]* ]]; then
    return 0
  fi
  if [[ $__shellfirm_stage != refused ]] && __shellfirm_allows_command "$BASH_COMMAND"; then
    return 0
  fi
  # The rest of the line is skipped too. An interrupt from here would hang bash 4.4.
  __shellfirm_stage=refused
  return 1
}

# A skipped condition counts as true, so a refused "while" never ends by itself.
# A "break" in the head of a "for" would outlive its loop.
__shellfirm_spinning() {
  ((++__shellfirm_skipped > 100)) && [[ $BASH_COMMAND != 'for '* && $BASH_COMMAND != '(('* ]]
}

# Checks the whole line at its first command, if history has it, and any command that is not part of that.
__shellfirm_allows_command() {
  if [[ $__shellfirm_stage == first ]]; then
    __shellfirm_stage=later
    __shellfirm_line=$(HISTTIMEFORMAT='' builtin history 1)
    if [[ $__shellfirm_line == "$__shellfirm_last_entry" || $__shellfirm_line != *"$1"* ]]; then
      __shellfirm_line=''
    else
      __shellfirm_allows "${__shellfirm_line#*[0-9][ *] }" || return
    fi
  fi
  [[ $__shellfirm_line == *"$1"* ]] || __shellfirm_allows "$1"
}

# "shellfirm status" asks a fresh shell whether the hook is still in place.
__shellfirm_active() {
  if __shellfirm_can_bind; then
    [[ $(bind -s) == *'"\C-m": "\e[7301~'* ]]
  else
    [[ "${PROMPT_COMMAND[*]-} ${precmd_functions[*]-}" == *__shellfirm_arm* ]]
  fi
}

__shellfirm_can_bind() {
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) && [[ -o emacs || -o vi ]]
}

shopt "$__shellfirm_aliases" expand_aliases
if [[ $- == *i* ]]; then
  __shellfirm_loaded=1
  if __shellfirm_can_bind; then __shellfirm_bind_keys; else __shellfirm_use_trap; fi
fi
