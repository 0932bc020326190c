package main

import (
	"context"
	"io"
	"log"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"shellfirm/internal/front/audit"
	"shellfirm/internal/front/mcp"
	"shellfirm/internal/front/report"
	"shellfirm/internal/front/scan"
)

func jsonOutput(p *page) {
	p.block("# JSON")
	p.block("Fields are only ever added.")
	for _, section := range []struct {
		title, source string
		value         reflect.Type
	}{
		{"An assessment", "`shellfirm check --json` prints one.", reflect.TypeFor[report.Report]()},
		{"A measurement", "These fields stand among those of an assessment, a rule or an event.", reflect.TypeFor[report.Measurement]()},
		{"An audit event", "Each line of the audit log is one.", reflect.TypeFor[audit.Event]()},
		{"An audit summary", "`shellfirm audit summary --json` prints one.", reflect.TypeFor[audit.Summary]()},
		{"A scan", "`shellfirm scan --format json` prints one.", reflect.TypeFor[scan.Result]()},
		{"An undo entry", "`shellfirm undo --list --json` prints a list of them.", reflect.TypeFor[report.ListedEntry]()},
	} {
		p.block("## %s", section.title)
		p.block("%s", section.source)
		p.table("Field", "Meaning")
		fieldRows(p, "", section.value, map[reflect.Type]string{})
	}
	tools(p)
}

// fieldRows lists the fields of a struct and all below them. A type is listed once, and listed holds where.
func fieldRows(p *page, prefix string, value reflect.Type, listed map[reflect.Type]string) {
	for field := range value.Fields() {
		if field.Type == reflect.TypeFor[report.Measurement]() {
			p.row(code(prefix+"blast_radius_*")+", "+code(prefix+"impact"), "[A measurement](#a-measurement).")
		}
		if field.Anonymous || !field.IsExported() {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner, meaning := field.Type, prose(field.Tag.Get("jsonschema"))
		if name = prefix + name; inner.Kind() == reflect.Slice {
			name += "[]"
		}
		if inner.Kind() == reflect.Slice || inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case meaning == "":
			log.Fatalf("%s.%s has no description", value, field.Name)
		case listed[inner] != "":
			p.row(code(name), meaning+" It has the fields of "+code(listed[inner])+".")
		case inner.Kind() == reflect.Struct && inner != reflect.TypeFor[time.Time]():
			p.row(code(name), meaning)
			listed[inner] = name
			fieldRows(p, name+".", inner, listed)
		default:
			p.row(code(name), meaning)
		}
	}
}

// listTools asks the MCP server for its tools, as a client would.
func listTools(ctx context.Context) (*sdk.ListToolsResult, error) {
	requests, toServer := io.Pipe()
	answers, toClient := io.Pipe()
	go func() { toClient.CloseWithError(mcp.Server{}.Serve(ctx, requests, toClient)) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "reference"}, nil).Connect(ctx, &sdk.IOTransport{Reader: answers, Writer: toServer}, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.ListTools(ctx, nil)
}

func tools(p *page) {
	list, err := listTools(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	p.block("## MCP tools")
	p.block("Each tool's schemas describe its arguments and the fields of its result.")
	p.table("Tool", "Does", "Arguments", "Result")
	for _, tool := range list.Tools {
		arguments, result := propertiesOf(tool.InputSchema), propertiesOf(tool.OutputSchema)
		p.row(code(tool.Name), prose(tool.Description), codeList(arguments), codeList(result))
	}
}

// propertiesOf takes a schema as the SDK gives it to a client, which is as decoded JSON.
func propertiesOf(schema any) []string {
	return slices.Sorted(maps.Keys(schema.(map[string]any)["properties"].(map[string]any)))
}
