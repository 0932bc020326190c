package kube

import (
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/printable"
)

// count words the size of a listing: "3 pods", "at least 47 resources".
func (l listing) count(singular, plural string) string {
	text := printable.CountOf(len(l.objects), singular, plural)
	if l.partial {
		return "at least " + text
	}
	return text
}

// radius adds the kinds that hold data, which no manifest brings back.
func (l listing) radius(detail string) (loss.Radius, error) {
	if l.partial && len(l.objects) == 0 {
		return loss.Radius{}, loss.ErrUnmeasurable // "At least 0" would only reassure.
	}
	var counts, sample []string
	for _, data := range []struct{ kind, noun string }{
		{"persistentvolume", "persistent volume"},
		{"persistentvolumeclaim", "volume claim"},
		{"volumesnapshot.snapshot.storage.k8s.io", "volume snapshot"},
		{"secret", "secret"},
	} {
		if names := l.named(data.kind); len(names) > 0 {
			counts, sample = append(counts, printable.Count(len(names), data.noun)), append(sample, names...)
		}
	}
	radius := loss.Radius{
		Detail: detail,
		Impact: loss.Impact{Count: len(l.objects), Unit: resources, AtLeast: l.partial, Sample: server.Sample(sample)},
	}
	if len(counts) > 0 {
		radius.Notes = []string{"Holds data: " + strings.Join(counts, ", ")}
	}
	return radius, nil
}

func (l listing) named(kind string) []string {
	var names []string
	for o := range l.objects {
		if o.kind == kind {
			names = append(names, o.kind+"/"+o.name)
		}
	}
	slices.Sort(names)
	return names
}
