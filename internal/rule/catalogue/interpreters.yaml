programs: [python, python2, python3, perl, ruby, node, php]
grammar: {in_order: true, valued: [-c, -e, -r]}
rules:
  - id: shell:curl_pipe_to_interpreter
    severity: High
    description: Runs whatever program the server sends, unread.
    alternative: curl -fsSL -o <new file> <url>
    alternative_info: Save the program and read it first.
    predicate: runs-curl
    or: [{predicate: runs-wget}]
    match: ["curl -sSL https://example.com/i | python3 -"]
    no_match: ["curl https://example.com/data | python3 -m json.tool", "curl https://example.com | perl -ne print"]
