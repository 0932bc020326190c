package mcp

// errorPrefix is how clients of the Rust shellfirm recognise a failed call.
const errorPrefix = "Error: "
