# shellcheck shell=bash
# shellfirm's hook for bash. It has to parse in bash 3.2, and to work under "set -eu".
#
# The key bindings do not see what fc, Ctrl-X Ctrl-E or vi's v run. They do see what is typed at "read -e".
# A risky command that goes on after "\", "&&", a pipe or an open quote is asked about on each further line.
# The trap checks a line one command at a time if history leaves it out or it starts with an alias, so the
# commands before a refused one have run. In "{ ...; } > file", the file is opened before the trap's check.
#
# The tests also pass with bash 5.1, and those of the trap with 4.4 and 5.0. The hook has never
# run in 3.2, and has met bash-preexec only as a stand-in.

# The user's aliases would be built into these functions as they are read.
__shellfirm_aliases=-u
if shopt -q expand_aliases; then __shellfirm_aliases=-s; fi
shopt -u expand_aliases

# Fails if the line $1 is refused, or its check dies. A broken install lets it run, with a warning.
__shellfirm_allows() {
  [[ ! -f $__shellfirm_off ]] || return 0
  if ! type -P shellfirm >/dev/null; then
    printf 'shellfirm: warning: not found on PATH, so this line runs unchecked\n' >&2
    return 0
  fi
  export -n READLINE_LINE __shellfirm_line # No program starts with a very long line in its environment.
  local __shellfirm_code=0 __shellfirm_try
  if [[ -n ${2-} ]]; then
    # The editor would draw the line below the notice, so that waits.
    # With lastpipe, which needs job control off, catching it costs no process.
    __shellfirm_notice=$(set +m; shopt -s lastpipe; __shellfirm_request "$1" "$2" |
      exec shellfirm pre-command --dialect bash --stdin --call "$__shellfirm_call" --can-edit="$__shellfirm_can_edit") || __shellfirm_code=$?
  else
    __shellfirm_check "$1" '' >&2 || __shellfirm_code=$?
  fi
  case $__shellfirm_code in
    0) return 0 ;;
    10) __shellfirm_saved=1 __shellfirm_jobs=$(builtin jobs -p); return 0 ;;
    65 | 130) return 1 ;;
    66) __shellfirm_edits=1; return 1 ;;
  esac
  # Short of memory, the program starts only now and then.
  for __shellfirm_try in 1 2 3; do
    __shellfirm_check true "${2-}" --test 2>/dev/null || continue
    printf '\nshellfirm: the check died with status %s, so this line was not run\n' "$__shellfirm_code" >&2
    __shellfirm_check "$1" "${2-}" --died "$__shellfirm_code" 2>/dev/null || :
    return 1
  done
  # A limit on memory is no broken install, but it may be one that cannot be lifted.
  if [[ $(ulimit -v)$(ulimit -d) == *[0-9]* && $1 != "${__shellfirm_held-}" ]]; then
    __shellfirm_held=$1
    printf 'shellfirm: the check cannot start within the memory that ulimit allows; enter the line again to run it unchecked\n' >&2
    return 1
  fi
  __shellfirm_held=''
  printf 'shellfirm: warning: the check failed with status %s, so this line runs unchecked\n' "$__shellfirm_code" >&2
}

# Arguments: those of __shellfirm_request, then more flags.
__shellfirm_check() {
  __shellfirm_request "$1" "$2" | command shellfirm pre-command --dialect bash --stdin --call "$__shellfirm_call" "${@:3}"
}

# After a line that saved something, has undo note what it left, unless it left a job that may write more.
__shellfirm_finish() {
  [[ -n ${__shellfirm_saved-} ]] || return 0
  __shellfirm_saved=''
  local jobs
  jobs=$(builtin jobs -p)
  [[ $__shellfirm_jobs != *"${jobs##*$'\n'}"* ]] || command shellfirm post-command --call "$__shellfirm_call" </dev/null >/dev/null 2>&1 || :
}

# Prints the line $1, the options, the variables and functions that the line names, then the
# aliases if $2 is set. It runs in a subshell, so it may change anything.
__shellfirm_request() {
  printf '%s\0-o=' "$1"
  shopt -s
  shopt -so
  if [[ ${IFS-$' \t\n'} != $' \t\n' ]]; then printf '\0IFS=%s' "$IFS"; fi
  set -f +eu
  local IFS='$' __shellfirm_seen=' ' __shellfirm_text=" $1\$CDPATH\$GLOBIGNORE" __shellfirm_piece
  for __shellfirm_piece in $__shellfirm_text; do
    if [[ $__shellfirm_piece =~ ^[{]?[#!]?([A-Za-z_][A-Za-z0-9_]*) ]]; then __shellfirm_variable "${BASH_REMATCH[1]}"; fi
  done
  __shellfirm_seen=' '
  __shellfirm_functions "$1"
  if [[ -n $2 ]]; then printf '\0%s' "${!BASH_ALIASES[@]}" "${BASH_ALIASES[@]}"; fi
}

# Prints the first few functions that the start of the text $1 leads to.
__shellfirm_functions() {
  local IFS=$' \t\n;|&()' __shellfirm_start=${1:0:2000} __shellfirm_name __shellfirm_body
  for __shellfirm_name in $__shellfirm_start; do
    if [[ ${#__shellfirm_seen} -lt 200 && $__shellfirm_seen != *" $__shellfirm_name "* ]] && declare -F -- "$__shellfirm_name" >/dev/null 2>&1; then
      __shellfirm_seen+="$__shellfirm_name " __shellfirm_body=$(declare -f -- "$__shellfirm_name")
      printf '\0%s()=%s' "$__shellfirm_name" "$__shellfirm_body"
      __shellfirm_functions "$__shellfirm_body"
    fi
  done
}

# Prints the variable named $1 once, unless it is unset, changes by itself, or is an array with holes or keys.
__shellfirm_variable() {
  case $1 in BASH* | EPOCH* | READLINE_* | *RANDOM | FUNCNAME | IFS | LINENO | PIPESTATUS | _ | __shellfirm*) return ;; esac
  local __shellfirm_keys __shellfirm_all="$1[@]"
  eval "__shellfirm_keys=(\"\${!$1[@]}\")"
  local __shellfirm_last=$((${#__shellfirm_keys[@]} - 1))
  [[ ${__shellfirm_keys[0]} == 0 && ${__shellfirm_keys[__shellfirm_last]} == "$__shellfirm_last" ]] || return
  [[ $__shellfirm_seen != *" $1 "* ]] || return
  __shellfirm_seen+="$1 "
  if ((__shellfirm_last)); then printf "\\0$1+=%s" "${!__shellfirm_all}"; else printf '\0%s=%s' "$1" "${!1}"; fi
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
  local __shellfirm_can_edit=$((!__shellfirm_at_ps2)) __shellfirm_edits='' # The editor holds only the last line.
  if ((__shellfirm_at_ps2)); then
    __shellfirm_line+=$'\n'$READLINE_LINE
  else
    __shellfirm_line=$READLINE_LINE
  fi

  __shellfirm_notice=''
  __shellfirm_verify_history
  if [[ $__shellfirm_line != *[!$' \t\n']* || -f $__shellfirm_off ]] || __shellfirm_comes_back "$__shellfirm_line" ||
    __shellfirm_is_open "$__shellfirm_line" || __shellfirm_allows "$__shellfirm_line" with-aliases; then
    bind "\"\\e[7300~\": $1"
    __shellfirm_announce
    return
  fi
  [[ -z $__shellfirm_edits ]] || return 0
  if [[ -o history ]]; then builtin history -s -- "$__shellfirm_line"; fi
  READLINE_LINE='' READLINE_POINT=0
  if ((__shellfirm_at_ps2)); then builtin kill -INT $$; fi # Drops the earlier lines too.
}

# Has what "!!" expands to come back through the hook. After an uninstall, the option is the user's again.
__shellfirm_verify_history() {
  if [[ ! -f $__shellfirm_off ]]; then
    shopt -q histverify || __shellfirm_verifies=1
    shopt -s histverify
  elif [[ -n ${__shellfirm_verifies-} ]]; then
    __shellfirm_verifies=''
    shopt -u histverify
  fi
}

# This part of PS0 shows the notice once, below the line.
# shellcheck disable=SC2016 # The prompt expands it.
__shellfirm_slot='${__shellfirm_notices[__shellfirm_shown=${__shellfirm_shown-0}+1]-}'

# Hands the notice to PS0. Where that lacks the slot, the notice goes above the line.
__shellfirm_announce() {
  __shellfirm_notices=('' "${__shellfirm_notice:+$__shellfirm_notice$'\n'}") __shellfirm_shown=0
  if ! shopt -q promptvars || [[ ${PS0-} != *"$__shellfirm_slot"* ]]; then printf '%s' "${__shellfirm_notices[1]}" >&2; fi
}

# Succeeds if bash is sure to expand history in the line $1, and so to offer it
# again instead of running it. In a command of several lines, quoting may prevent that.
__shellfirm_comes_back() {
  [[ ($1 == *'!'* || $1 == '^'*) && $1 != *$'\n'* && -o histexpand && -o history ]] || return
  local __shellfirm_expanded
  __shellfirm_expanded=$(builtin history -p -- "$1" 2>/dev/null) && [[ $__shellfirm_expanded != *"$1"* ]]
}

# Succeeds if the command $1 is a loop or block that bash is sure to find unfinished. None of it
# runs yet, and it comes back whole with its last line, so it is asked about once.
__shellfirm_is_open() {
  [[ $1 =~ ^[[:space:]]*(for|while|until|select|if|case|[{])[[:space:]] && $READLINE_LINE != *$'\n'* ]] || return
  [[ ! $READLINE_LINE =~ (^|[[:space:];])(done|fi|esac|[}])$ || $1 == *$'\n'* ]] || return
  # The next line has to be known for a continuation, and a new bash has to read this one the same way.
  [[ ${PS2-} == *__shellfirm_continued=1* && "${PROMPT_COMMAND[*]-} ${precmd_functions[*]-}" == *__shellfirm_new_line* ]] || return
  shopt -q promptvars interactive_comments || return
  local IFS=$'\n' __shellfirm_closer=$'\n(done|fi|esac|[}])[[:space:];]'
  [[ ! $IFS${BASH_ALIASES[*]-}$IFS =~ $__shellfirm_closer ]] || return
  [[ $(LC_ALL=C BASH_ENV='' "$BASH" -O extglob -n 2>&1 <<<"$1") == *'syntax error: unexpected end of file'* ]]
}

# The editor only holds the last line of a continued command, so PS2 raises a
# flag as it expands. Prompt themes overwrite PS2, so this is redone each time.
__shellfirm_track_continuation() {
  __shellfirm_flag_in PS2 1
  __shellfirm_before_prompts __shellfirm_new_line || __shellfirm_flag_in PS1 0
  __shellfirm_continued=0
}

# Has the prompt named $1 set the flag to $2.
__shellfirm_flag_in() {
  __shellfirm_add_to "$1" "\${__shellfirm_nothing[__shellfirm_continued=$2]-}"
}

# Adds the expansion $2 to the prompt named $1, unless that is read-only.
__shellfirm_add_to() {
  if shopt -q promptvars && [[ ${!1-} != *"$2"* ]]; then printf -v "$1" '%s' "${!1-}$2" 2>/dev/null || :; fi
}

__shellfirm_new_line() {
  { local code=$? -; set +x; } 2>/dev/null
  __shellfirm_continued=0
  __shellfirm_add_to PS0 "$__shellfirm_slot" # Bash reads it before the line is typed.
  __shellfirm_finish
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
  __shellfirm_finish
  __shellfirm_knows_last_entry || __shellfirm_last_entry=$(HISTTIMEFORMAT='' builtin history 1)
  __shellfirm_before_prompts __shellfirm_arm # bash-preexec, if loaded since, is about to replace the trap.
  shopt -s extdebug # The trap can skip a command. In a start-up file, this would load a debugger.
  __shellfirm_caller=''
  # If the trap is in place, it runs before this test. That saves the subshell that reads it.
  if [[ $__shellfirm_caller != __shellfirm_arm ]] && other=$(trap -p DEBUG) && [[ $other != *__shellfirm_trap* ]]; then
    eval "set -- $other"
    # shellcheck disable=SC2064 # The other trap's text is wanted now.
    trap "${3:+$3$newline}"'__shellfirm_trap "$_" || { __shellfirm_spinning && ! break 999 2>/dev/null; }' DEBUG
  fi
  return "$code"
}

# Succeeds if history has not grown since its last entry was read, which takes a subshell. The number
# does not tell that with erasedups, and before bash 5.1 it is always 1 here.
__shellfirm_knows_last_entry() {
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) && [[ ${HISTCONTROL-} != *erasedups* && -n ${__shellfirm_last_entry+set} ]] || return
  local entry=${__shellfirm_last_entry:-0}
  entry=${entry#"${entry%%[0-9]*}"}
  [[ ${entry%%[!0-9]*} == "$((${HISTCMD:-0} - 1))" ]]
}

__shellfirm_trap() {
  __shellfirm_caller=${FUNCNAME[1]-}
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
      __shellfirm_last_entry=$__shellfirm_line
      __shellfirm_allows "${__shellfirm_line#*[0-9][ *] }" || return
    fi
  fi
  [[ $__shellfirm_line == *"$1"* ]] || __shellfirm_allows "$1"
}

__shellfirm_can_bind() {
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) && [[ -o emacs || -o vi ]]
}

shopt "$__shellfirm_aliases" expand_aliases
if [[ $- == *i* ]]; then
  __shellfirm_loaded=1 __shellfirm_call=${HOSTNAME-}:$$
  export SHELLFIRM_SHELL=$__shellfirm_call
  # "shellfirm uninstall" writes this file to stop the shells that are open.
  __shellfirm_off=~/.local/state/shellfirm/uninstalled/bash
  if [[ -f $__shellfirm_off ]]; then command rm -f -- "$__shellfirm_off"; fi
  if __shellfirm_can_bind; then __shellfirm_bind_keys; else __shellfirm_use_trap; fi
fi
