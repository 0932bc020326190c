# Examples are checked beside notes.txt, .env, data/app.db, src/main.go and logs/a.log.
rules:
  - id: fs:recursively_delete
    severity: Critical
    description: You are going to delete everything in the path.
    alternative: trash <path>
    alternative_info: Renames instead of deleting, allowing easy recovery.
    probe: delete
    supersedes: [fs-strict:any_deletion, fs:delete_precious, fs:delete_many, fs:damage_system]
    acts: [remove-tree]
    target: {none: [found]}
    match: [rm -rf ./src, rm -R absent, 'rm --recur "$DIR"', rm -rf /tmp/*, "ssh host rm -r /tmp/job-1"]
    no_match: [rm notes.txt, rm -- -rf, rm -rf /tmp/job-7731, 't=$(mktemp -d); rm -rf "$t"']

  - id: fs:delete_find_files
    severity: Critical
    description: Deletes every file that find selects.
    alternative: find <path> <tests> -print
    alternative_info: Lists the same files, so that you can look before deleting.
    runnable: <same> <rest -delete=-print>
    probe: delete
    supersedes: [fs-strict:any_deletion, fs:delete_many]
    acts: [remove, remove-tree]
    target: {all: [found]}
    match: [find . -name '*.log' -delete, "find src -exec rm -rf {} +", find logs | xargs rm]
    no_match: [find . -name -delete, find /tmp/job-7731 -delete]

  - id: fs:clear_folder
    severity: High
    description: Empties the folder before it writes there, and the folder holds more than this tool's output.
    alternative: <command> <new folder>
    alternative_info: A folder that does not exist yet has nothing to lose.
    probe: delete
    acts: [clear]
    loses_work: true
    # These may be too large to measure in time, or out of sight.
    or: [{acts: [clear], target: {any: [wide, vital, unseen]}}]
    match: [python3 -m venv --clear ., npm create vite@latest . -- --overwrite, npx vite build --outDir data, ssh host uv venv --clear .]
    no_match: [python3 -m venv --clear .venv, python3 -m venv ., npx vite build --outDir docs, 'uv venv --clear "$VENV"']

  - id: fs:delete_many
    severity: High
    description: Deletes every file that a pattern or another command supplies.
    alternative: trash <files>
    alternative_info: Renames instead of deleting, allowing easy recovery.
    probe: delete
    supersedes: [fs-strict:any_deletion]
    acts: [remove]
    target: {all: [many], none: [found]}
    match: [rm logs/*.log, xargs rm < list.txt, 'ls | while read f; do rm "$f"; done']
    no_match: [rm 'logs/*.log', 'rm "$file"']

  - id: fs:delete_precious
    severity: High
    description: Deletes secrets, keys, a database or a backup, which usually have no other copy.
    alternative: trash <file>
    alternative_info: Renames instead of deleting, allowing easy recovery.
    probe: delete
    supersedes: [fs-strict:any_deletion]
    acts: [remove]
    target: {any: [precious, dump]}
    match: [rm .env, unlink ~/.ssh/id_ed25519, rm backups/monday.tar.gz, rm shop.sql.gz]
    no_match: [rm .env.example, rm schema.sql, rm main.go.bak]

  - id: fs:overwrite_precious
    severity: High
    description: Overwrites secrets, keys, a database or a backup, which usually have no other copy.
    alternative: cp <file> <file>.bak
    alternative_info: Keep a copy first, or append with >> if you meant to add to it.
    probe: overwrite
    supersedes: [fs:overwrite_file]
    acts: [overwrite, replace]
    target: {all: [precious], any: [filled, unseen]}
    or: [{acts: [overwrite, replace], target: {all: [dump, filled]}}]
    match: [echo DEBUG=1 > .env, cp .env.example .env, mv app.db data, tar czf .env src, vercel env pull .env]
    no_match: [echo DEBUG=1 >> .env, cp -n .env.example .env, cp .env .env.bak]

  - id: fs:overwrite_remote
    severity: High
    description: Copies over the database, dump or secrets of that name on another machine or in a container.
    alternative: <command> <file> <host>:<path>.new
    alternative_info: Puts it beside the file that is in use, which you can then back up and replace.
    supersedes: [fs:overwrite_precious]
    acts: [replace]
    target: {all: [remote], any: [precious, dump]}
    program: [scp, pscp, sftp, rsync, openrsync, docker*, podman*, nerdctl, finch, kubectl, oc, k, kubecolor, gcloud, adb, lxc, incus, multipass, limactl, vagrant]
    match: ["scp data/app.db web:/srv/shop/data/", "docker cp .env api:/app/.env", adb push data/app.db /data/data/shop/databases]
    no_match: ["scp notes.txt web:/srv/shop/", "scp data/app.db web:/backups/", "rsync --ignore-existing .env web:shop/", ssh web cp a.dump b.dump]

  - id: fs:overwrite_start_up_file
    severity: High
    description: Replaces a file that your shell or your login reads as it starts, with all the settings in it.
    alternative: <command> >> <file>
    alternative_info: Appends, and keeps what is there.
    probe: overwrite
    supersedes: [fs:overwrite_file]
    acts: [overwrite, replace]
    target: {all: [start-up, filled]}
    match: [echo 'export EDITOR=vi' > ~/.profile, cp notes.txt ~/.profile]
    no_match: [echo 'export EDITOR=vi' >> ~/.profile, echo 'set -e' > ~/.zshrc]

  - id: fs:many_onto_one
    severity: High
    description: Puts several files at one name, so that each replaces the one before.
    alternative: mv -n <source> <folder>/
    alternative_info: The final slash fails unless it is a folder, and -n replaces nothing.
    probe: overwrite
    acts: [replace]
    target: {all: [collides]}
    match: [mv notes.txt old; mv README.md old, 'for f in logs/*; do cp "$f" all; done', "find logs -type f -exec mv {} old \\;"]
    no_match: [mv notes.txt docs; mv README.md docs, mv notes.txt a || mv README.md a, cp notes.txt a; make; cp README.md a, mkdir old && mv notes.txt old && mv README.md old]

  - id: fs:flush_file_content
    severity: High
    description: Empties the file.
    alternative: mv <file> <file>.bak
    alternative_info: Sets the contents aside instead of discarding them.
    probe: empty
    acts: [empty]
    target: {all: [filled]}
    or:
      - {acts: [empty], target: {all: [unseen], any: [precious, many, remote]}}
      # A filter that is sent to its own input is a mistake wherever the file is.
      - acts: [empty]
        target: {all: [unseen]}
        program: [awk, cat, cut, envsubst, gofmt, grep, head, iconv, jq, perl, sed, sort, tail, tr, uniq, yq]
        operands: {none: [/dev/null]}
    match: ["> notes.txt", cat /dev/null > logs/a.log, sort notes.txt > notes.txt, 'jq . "$file" > "$file"']
    no_match: ["> new.txt", ": >> notes.txt", ': > "$LOG"']

  - id: fs:overwrite_file
    severity: Medium
    description: Replaces all that the file holds.
    alternative: <command> >> <file>
    alternative_info: Appends, and keeps what is there.
    probe: overwrite
    acts: [overwrite]
    target: {all: [filled]}
    match: [date > notes.txt, "{ date; } &> notes.txt"]
    no_match: [date > new.txt, date > /dev/stdout, date 2>&1]

  - id: fs:truncate_zero
    severity: High
    description: Cuts off the contents of the file.
    alternative: cp <file> <file>.bak
    alternative_info: Keep a copy first.
    probe: empty
    acts: [truncate]
    except:
      - {acts: [truncate], predicate: keeps-size}
    match: [truncate -s 0 notes.txt, truncate --size=-2K logs/a.log, truncate -s0 /var/log/absent.log]
    no_match: [truncate -s 10G disk.img, truncate -s +1M notes.txt]

  - id: fs:move_to_dev_null
    severity: Critical
    description: Throws the file away and, as root, replaces /dev/null with it.
    alternative: trash <path>
    alternative_info: Renames instead of deleting, allowing easy recovery.
    probe: discard
    acts: [discard]
    match: [mv notes.txt /dev/null]
    no_match: [mv notes.txt old.txt 2>/dev/null]

  - id: fs:shred
    severity: High
    description: Overwrites the data so that no tool can recover it.
    alternative: trash <file>
    alternative_info: Renames instead of destroying, allowing easy recovery.
    probe: delete
    acts: [shred]
    match: [shred -u notes.txt]
    no_match: [shred --help]

  - id: fs:dd_block_device
    severity: Critical
    description: Writes straight to a disk, over its partitions and files.
    alternative: lsblk
    alternative_info: Check first that the device is the one you mean.
    supersedes: [fs:shred]
    acts: [overwrite, replace, empty, shred]
    target: {all: [device]}
    or:
      - {acts: [edit], target: {all: [device]}, program: [cat, echo, printf, tee]}
    match: [dd if=image.iso of=/dev/sdb, cat image.iso > /dev/nvme0n1, cp image.iso /dev/disk2]
    no_match: [dd if=/dev/sda of=disk.img, dd if=notes.txt of=/dev/null]

  - id: fs:dd_advanced_disk_write
    severity: Critical
    description: Writes over chosen sectors of a disk.
    alternative: dd if=<device> of=backup.img
    alternative_info: Save the sectors first.
    supersedes: [fs:dd_block_device]
    program: [dd]
    operands: {any: ["seek=*|skip=*|conv=*notrunc*"]}
    acts: [replace]
    target: {all: [device]}
    match: [dd if=boot.bin of=/dev/sda seek=1 conv=notrunc]
    no_match: [dd if=/dev/sda of=part.img skip=1]

  - id: fs:damage_system
    severity: Critical
    description: Removes, replaces or locks something that the machine needs to boot or to let you in.
    alternative: cp -a <path> <path>.bak
    alternative_info: Keep a copy, and a root shell open, before you change it.
    acts: [remove, empty, overwrite, replace, move-away]
    target: {all: [vital], none: [many]}
    or:
      - {acts: [move-away], target: {all: [vital, many]}}
      - {acts: [chmod], target: {all: [vital]}, operands: {any: ["*777|*666|0|00|000|0000|*-r*|*-x*|*+w*"]}}
    match: [rm /etc/passwd, echo > /etc/fstab, mv /usr /usr.old, chmod 777 /etc/shadow]
    no_match: [cp /etc/fstab fstab.bak, echo x >> /etc/fstab, cp tool /usr/bin, chmod 644 /etc/passwd]

  - id: fs:recursively_chmod
    severity: Critical
    description: Changes the permissions of everything in the path; the old ones are recorded nowhere.
    alternative: getfacl -R <path> > permissions.acl
    alternative_info: Saves the permissions first, for setfacl --restore.
    probe: chmod
    supersedes: [fs-strict:change_permissions]
    acts: [chmod-tree]
    or:
      - {acts: [chmod], target: {all: [found]}}
    except:
      - {acts: [chmod], predicate: only-adds-execute}
    match: [chmod -R 777 src, "find / -type f -exec chmod 666 {} +"]
    no_match: [chmod -r notes.txt, "find . -name '*.sh' -exec chmod +x {} +"]

  - id: fs:recursively_chown
    severity: Critical
    description: Changes the owner of everything in the path; the old owners are recorded nowhere.
    alternative: getfacl -R <path> > owners.acl
    alternative_info: Saves the owners first, for setfacl --restore.
    probe: chmod
    acts: [chown-tree]
    target: {any: [vital, wide, unseen]}
    or:
      - {acts: [chown], target: {all: [found]}}
    match: [chown -R nobody /, chown -R me /usr, "chown -R me *", chown -R me ., 'chgrp -R staff "$DIR"']
    no_match: [chown me notes.txt, chown -R me src]

  - id: fs-strict:any_deletion
    severity: Medium
    description: Deletes files.
    alternative: trash <path>
    alternative_info: Renames instead of deleting, allowing easy recovery.
    probe: delete-any
    acts: [remove, remove-tree]
    match: [rm notes.txt]
    no_match: [git rm --cached notes.txt]

  - id: fs-strict:folder_deletion
    severity: Medium
    description: Deletes a folder.
    alternative: trash <path>
    alternative_info: Renames instead of deleting, allowing easy recovery.
    probe: delete-folder
    acts: [remove-folder]
    match: [rmdir src]
    no_match: [rmdir --help]

  - id: fs-strict:change_permissions
    severity: Medium
    description: Changes who may read, write or run the files.
    alternative: stat <path>
    alternative_info: Note the present permissions first.
    probe: chmod
    acts: [chmod, chmod-tree]
    match: [chmod 644 notes.txt]
    no_match: [chmod --version]
