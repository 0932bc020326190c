programs: [diskutil, asr, tmutil]
grammar: {single_dash: true, ignore_case: true}
rules:
  - id: fs:diskutil_erase
    severity: Critical
    description: Erases a disk or a volume, with every file on it.
    alternative: diskutil list
    alternative_info: Check first that the disk is the one you mean.
    program: [diskutil]
    command: ... eraseDisk|eraseVolume|eraseOptical|reformat|zeroDisk|randomDisk|secureErase|partitionDisk|splitPartition|mergePartitions
    or:
      - {program: [diskutil], command: apfs|ap|cs|coreStorage|ar|appleRAID delete|deleteContainer|deleteVolume|deleteVolumeGroup}
      - {program: [asr], command: restore, flags: {any: [--erase]}}
    except:
      - command: ... secureErase freespace
    match:
      - diskutil eraseDisk APFS Empty disk2
      - diskutil apfs deleteVolume disk3s2
      - diskutil eraseDisk APFS FreeSpace disk2
    no_match: [diskutil unmountDisk disk2, diskutil secureErase freespace 1 /Volumes/Data]

  - id: backup:delete_time_machine
    severity: High
    description: Deletes Time Machine backups or snapshots, with the old versions that only they hold.
    alternative: tmutil listbackups
    alternative_info: Shows the backups and their dates.
    program: [tmutil]
    command: delete|deletelocalsnapshots|thinlocalsnapshots
    or:
      - {program: [diskutil], command: apfs deleteSnapshot}
    match: [tmutil deletelocalsnapshots /]
    no_match: [tmutil listlocalsnapshots /]
