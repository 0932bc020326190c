# shellfirm's hook for fish. No event can stop a line, so it takes over the keys that run one.

# The arguments are what the key did before.
function __shellfirm_enter
    string match --quiet '3.*' -- $version; or commandline --function expand-abbr
    if __shellfirm_would_run; and not __shellfirm_allows
        commandline --replace ''
        # A prompt of several lines is repainted upward, over the end of the warning.
        for row in (fish_prompt)[2..-1]
            echo
        end
        commandline --function repaint
        return
    end
    for __shellfirm_action in $argv
        if contains -- $__shellfirm_action (bind --function-names)
            commandline --function $__shellfirm_action
        else
            eval $__shellfirm_action
        end
    end
end

function __shellfirm_would_run
    string match --quiet --regex '\S' -- (commandline); or return
    # Before 3.4, fish cannot tell whether the line is finished.
    string match --quiet --regex '^3\.[0-3]\.' -- $version; or commandline --is-valid
end

# Fails if the line is refused. Any other trouble lets it run, with a warning.
function __shellfirm_allows
    if not command --query shellfirm
        printf '\nshellfirm: warning: not found on PATH, so this line runs unchecked\n' >&2
        return 0
    end
    __shellfirm_request | command shellfirm pre-command --dialect fish --stdin
    set -l code $status
    contains $code 65 130; and return 1
    if test $code -ne 0
        printf '\nshellfirm: warning: the check failed with status %s, so this line runs unchecked\n' $code >&2
    end
    return 0
end

# Prints the line, then the aliases that it leads to: the functions that only pass
# their arguments on. "alias" would load every function to list them, which is slow.
function __shellfirm_request
    set -l alias '^function [^\n]*?(?|--description .?alias[^\n]*\n\s*((?s).*)|\n\s*(.*)) \$argv[\s;]*end\s*$'
    set -l unread (__shellfirm_line | string collect)
    set -l seen
    set -l aliases
    set -l texts
    printf '%s' "$unread"
    while set --query unread[1]
        set -l names (string match --all --regex -- '[^\s;|&()<>\'"]+' $unread)
        set unread
        for name in $names
            functions --query -- $name; and not contains -- $name $seen; or continue
            set --append seen $name
            set -l text (functions --no-details -- $name | string collect)
            set text (string replace --filter --regex -- $alias '$1' $text | string collect); or continue
            set --append unread $text
            set --append aliases $name
            set --append texts "$text"
        end
    end
    printf '\0%s' $aliases $texts
end

# fish 3 expands the abbreviation under the cursor only after the hook has run,
# so this works out what the line will be.
function __shellfirm_line
    set -l line (commandline | string collect)
    set -l token (commandline --current-token | string collect)
    set -l before
    set -l after
    if string match --quiet '3.*' -- $version; and test -n "$token"
        for definition in (abbr --show | string match --entire --regex -- " -- '?\Q$token\E'? | --(?:regex|function) " 2>/dev/null)[-1..1]
            set -l expansion (__shellfirm_expansion $definition $token); or continue
            set -l start (math (commandline --cursor) - (string length -- (commandline --current-token --cut-at-cursor)))
            string match --quiet --regex -- "(?s)^(?<before>.{$start})\Q$token\E(?<after>.*)" $line; or break
            set line $before (string join \n -- $expansion | string collect) $after
            break
        end
    end
    printf '%s' $line
end

# Prints what a line of "abbr --show" makes of the token, or fails if it does not apply.
function __shellfirm_expansion --argument-names definition token
    printf '%s' $definition | read --local --list --tokenize words
    argparse a g U position= regex= function= set-cursor= -- $words[2..-1] 2>/dev/null; or return
    if test "$_flag_position" != anywhere
        commandline --current-process --tokenize --cut-at-cursor |
            string match --quiet --invert --regex '^(and|or|not|!|time|begin|if|else|while|\w+=.*)$'; and return 1
    end
    set --query _flag_regex; or set _flag_regex (string escape --style=regex -- $argv[1])
    string match --quiet --regex -- "^(?:$_flag_regex)\$" $token; or return
    if set --query _flag_function
        $_flag_function $token
    else
        string replace -- "$_flag_set_cursor" '' $argv[2]
        return 0
    end
end

# Puts the hook in front of each key that runs a line. Plugins rebind Enter and
# fish_vi_key_bindings resets it, so this is redone before each prompt.
function __shellfirm_bind_keys --on-event fish_prompt
    set -l runs_line '^bind (?:.* execute(?: |$)|(?:-[Mm] \S+ )*(?:\\\\[rn]|enter|ctrl-[jm]) )'
    for binding in (bind | string match --entire --regex -- $runs_line | string match --invert '*__shellfirm_enter*')
        __shellfirm_rebind $binding
    end
end

function __shellfirm_rebind --argument-names binding
    printf '%s' $binding | read --local --list --tokenize words
    argparse preset k M/mode= m/sets-mode= -- $words[2..-1]; or return
    set -l actions (string escape -- $argv[2..-1] | string join ' ')
    bind $_flag_preset $_flag_k --mode=$_flag_mode --sets-mode=$_flag_sets_mode -- $argv[1] "__shellfirm_enter $actions"
end

# "shellfirm status" asks a fresh shell whether the hook is still in place.
function __shellfirm_active
    functions --handlers | string match --quiet '*__shellfirm_bind_keys'
end
