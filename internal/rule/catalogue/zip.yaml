programs: [zip]
# Options such as -db and -sd are one word, not two letters.
grammar: {single_dash: true}
rules:
  - id: fs:zip_delete
    severity: Medium
    description: Removes files from the archive in place, and keeps no copy.
    alternative: zip -d <archive> <files> --out <new archive>
    alternative_info: Leaves the first archive as it is.
    flags: {any: [-d, --delete], none: [-O, --out, --output-file, -sf]}
    match: [zip -d photos.zip draft.jpg]
    no_match: [zip -db -r photos.zip photos, zip -d photos.zip draft.jpg --out clean.zip]
