# shellfirm's hook for fish. No event can stop a line, so it takes over the keys that run one.
# It therefore also sees what is typed at "read". The tests pass with fish 3.6 and 4.5.

# The arguments are what the key did before.
function __shellfirm_enter
    string match --quiet '3.*' -- $version; or commandline --function expand-abbr
    if __shellfirm_would_run; and not __shellfirm_allows
        if test "$__shellfirm_code" != 66 # The line is wanted for editing.
            __shellfirm_remember (commandline | string collect)
            commandline --replace ''
        end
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

# Adds a refused line to the history, unless fish would leave it out.
function __shellfirm_remember --argument-names line
    string match --quiet ' *' -- $line; and return
    if not string match --quiet '3.*' -- $version
        functions --query fish_should_add_to_history; and not fish_should_add_to_history $line; and return
        builtin history append -- $line
        return
    end
    # fish 3 takes a line only from its file. The merge also brings in the lines of other sessions.
    set -l session fish
    set --query fish_history; and set session $fish_history
    test -n "$session" -a -z "$fish_private_mode"; or return
    set -l file $__fish_user_data_dir/{$session}_history
    builtin history save
    test -w $file; or return
    printf '- cmd: %s\n  when: %s\n' (string replace --all -- '\\' '\\\\' $line | string join '\n') (command date +%s) >>$file
    builtin history merge
end

function __shellfirm_would_run
    string match --quiet --regex '\S' -- (commandline); or return
    # Before 3.4, fish cannot tell whether the line is finished.
    string match --quiet --regex '^3\.[0-3]\.' -- $version; or commandline --is-valid
end

# Fails if the line is refused, or its check dies. A broken install lets it run, with a warning.
function __shellfirm_allows
    test -f "$__shellfirm_off"; and return 0
    if not command --query shellfirm
        printf '\nshellfirm: warning: not found on PATH, so this line runs unchecked\n' >&2
        return 0
    end
    set -l line (__shellfirm_line | string collect)
    set -g __shellfirm_notice (__shellfirm_check "$line" --can-edit)
    set -g __shellfirm_code $status
    set -l code $__shellfirm_code
    test $code -eq 10; and set -g __shellfirm_jobs (jobs --pid)
    contains $code 0 10; and return 0
    contains $code 65 66 130; and return 1
    # Short of memory, the program starts only now and then.
    for try in 1 2 3
        __shellfirm_check true --test 2>/dev/null; or continue
        printf '\nshellfirm: the check died with status %s, so this line was not run\n' $code >&2
        __shellfirm_check "$line" --died $code 2>/dev/null
        return 1
    end
    # A limit on memory is no broken install, but it may be one that cannot be lifted.
    if string match --quiet --regex '\d' -- (ulimit -v; ulimit -d); and test "$line" != "$__shellfirm_held"
        set -g __shellfirm_held $line
        printf '\nshellfirm: the check cannot start within the memory that ulimit allows; enter the line again to run it unchecked\n' >&2
        return 1
    end
    set -g __shellfirm_held
    printf '\nshellfirm: warning: the check failed with status %s, so this line runs unchecked\n' $code >&2
    return 0
end

# Arguments: the line, then more flags.
function __shellfirm_check
    __shellfirm_request $argv[1] | command shellfirm pre-command --dialect fish --stdin --call "$hostname:$fish_pid" $argv[2..-1]
end

# The editor has the screen during the check, so the notice waits until the line starts.
function __shellfirm_announce --on-event fish_preexec
    string join \n -- $__shellfirm_notice >&2
    set -g __shellfirm_notice
end

# After a line that saved something, has undo note what it left, unless it left a job that may write more.
function __shellfirm_finish --on-event fish_postexec
    test "$__shellfirm_code" = 10; or return 0
    set -g __shellfirm_code
    for pid in (jobs --pid)
        contains -- $pid $__shellfirm_jobs; or return 0
    end
    command --query shellfirm; and command shellfirm post-command --call "$hostname:$fish_pid" </dev/null >/dev/null 2>&1
end

# Prints the variables that a line names, except those that change by themselves.
function __shellfirm_variables
    set -l __shellfirm_seen argv history pipestatus status _
    for __shellfirm_name in CDPATH (string match --all --regex -- '(?<=\$)\w+' $argv[1])
        set --query $__shellfirm_name; and not contains -- $__shellfirm_name $__shellfirm_seen; or continue
        set --append __shellfirm_seen $__shellfirm_name
        switch (count $$__shellfirm_name)
            case 0
            case 1
                printf '\0%s=%s' $__shellfirm_name $$__shellfirm_name
            case '*'
                printf '\0%s' $__shellfirm_name+=$$__shellfirm_name
        end
    end
end

# Prints a line, its variables and functions, then the aliases that it leads to: the functions that only
# pass their arguments on. "alias" would load every function to list them, which is slow.
function __shellfirm_request
    set -l alias '^function [^\n]*?(?|--description .?alias[^\n]*\n\s*((?s).*)|\n\s*(.*)) \$argv[\s;]*end\s*$'
    set -l unread $argv[1]
    set -l seen
    set -l aliases
    set -l texts
    printf '%s' "$unread"
    __shellfirm_variables "$unread"
    while set --query unread[1]
        set -l names (string match --all --regex -- '[^\s;|&()<>\'"]+' $unread)
        set unread
        for name in $names
            functions --query -- $name; and not contains -- $name $seen; or continue
            set --append seen $name
            set -l text (functions --no-details -- $name | string collect)
            if not string match --quiet --regex -- $alias $text
                # Those that come with fish lose nothing.
                if not string match --quiet -- "$__fish_data_dir/*" (functions --details -- $name); and test (count $seen) -le 16
                    printf '\0%s()=%s' $name $text
                    set --append unread $text
                end
                continue
            end
            set text (string replace --regex -- $alias '$1' $text | string collect)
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

# The Rust shellfirm's plugins would ask a second time, and some run the line whatever the answer.
function __shellfirm_replace_plugin --on-event fish_prompt
    for name in checkShellFirm pre_exec _shellfirm_check
        functions --query $name; and functions $name | string match --quiet '*shellfirm pre-command*'; or continue
        if functions $name | string match --quiet 'function * --on-event *'
            functions --erase $name
        else
            function $name
                commandline --function execute
            end
        end
    end
end

function __shellfirm_rebind --argument-names binding
    printf '%s' $binding | read --local --list --tokenize words
    argparse preset k M/mode= m/sets-mode= -- $words[2..-1]; or return
    set -l actions (string escape -- $argv[2..-1] | string join ' ')
    bind $_flag_preset $_flag_k --mode=$_flag_mode --sets-mode=$_flag_sets_mode -- $argv[1] "__shellfirm_enter $actions"
end

if status is-interactive
    set --global --export SHELLFIRM_SHELL $hostname:$fish_pid
    # "shellfirm uninstall" writes this file to stop the shells that are open.
    set --global __shellfirm_off $HOME/.local/state/shellfirm/uninstalled/fish
    if test -f "$__shellfirm_off"
        command rm -f -- $__shellfirm_off
    end
end
