package terraform

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"io"
	"regexp"
	"strings"
	"sync"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/host"
)

// A plan's format is internal to the programs, so any other version gives no number.
const planVersion = 3

// The numbers of the fields in a plan's protocol buffer.
const (
	versionField = 1
	changesField = 3
	changeField  = 9
	addressField = 13
	actionField  = 1
)

// The actions that destroy an object. Forgetting one leaves it running.
const (
	actionDelete           = 5
	actionDeleteThenCreate = 6
	actionCreateThenDelete = 7
)

func readPlan(file string) (loss.StackDetails, error) {
	packed, err := host.ReadSmall(file, maxFile)
	if err != nil {
		return loss.StackDetails{}, err
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return loss.StackDetails{}, err
	}
	member, err := archive.Open("tfplan")
	if err != nil {
		return loss.StackDetails{}, err
	}
	defer member.Close()
	plan, err := io.ReadAll(io.LimitReader(member, maxFile))
	if err != nil || len(plan) == maxFile {
		return loss.StackDetails{}, loss.ErrUnmeasurable
	}
	return decodePlan(plan)
}

func decodePlan(encoded []byte) (loss.StackDetails, error) {
	details := loss.StackDetails{Planned: true}
	plan, ok := decode(encoded)
	if !ok || plan.last(versionField).number != planVersion {
		return details, loss.ErrUnmeasurable
	}
	for _, item := range plan[changesField] {
		resource, resourceOK := decode(item.bytes)
		change, changeOK := decode(resource.last(changeField).bytes)
		address := string(resource.last(addressField).bytes)
		if !resourceOK || !changeOK || address == "" {
			return details, loss.ErrUnmeasurable
		}
		action, kind := change.last(actionField).number, typeOf(address)
		if kind != "data" && (action == actionDelete || action == actionDeleteThenCreate || action == actionCreateThenDelete) {
			details.Destroyed = append(details.Destroyed, loss.StackResource{Address: address, Type: kind, Replaced: action != actionDelete})
		}
	}
	return details, nil
}

var keys = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`) })

func withoutKeys(address string) string { return keys().ReplaceAllString(address, "") }

// typeOf returns the type in an address, which is "data" for a data source.
func typeOf(address string) string {
	parts := strings.Split(withoutKeys(address), ".")
	for len(parts) > 2 && parts[0] == "module" {
		parts = parts[2:]
	}
	return parts[0]
}

// message holds a protocol buffer's fields by their numbers. It is decoded here
// because the library reads the program's own file at every start.
type message map[uint64][]field

type field struct {
	number uint64
	bytes  []byte
}

func (m message) last(id uint64) field {
	if fields := m[id]; len(fields) > 0 {
		return fields[len(fields)-1]
	}
	return field{}
}

// decode knows numbers and runs of bytes, the only two kinds of field in a plan.
func decode(encoded []byte) (message, bool) {
	const isNumber, isBytes = 0, 2
	m := message{}
	for reader := bytes.NewBuffer(encoded); reader.Len() > 0; {
		tag, tagErr := binary.ReadUvarint(reader)
		value, valueErr := binary.ReadUvarint(reader)
		switch id, kind := tag>>3, tag&7; {
		case tagErr != nil || valueErr != nil:
			return nil, false
		case kind == isNumber:
			m[id] = append(m[id], field{number: value})
		case kind == isBytes && value <= uint64(reader.Len()):
			m[id] = append(m[id], field{bytes: reader.Next(int(value))})
		default:
			return nil, false
		}
	}
	return m, true
}
