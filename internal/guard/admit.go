package guard

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/undo"
)

// Store returns the undo store.
func (g Guard) Store() *undo.Store { return g.store(disk.NewView(g.Host)) }

func (g Guard) store(view disk.View) *undo.Store {
	store := undo.Open(view, undo.Limits(g.Config.Settings.Undo.Limits))
	store.Checkpointed, store.Precious = g.Checkpointed, g.Config.Precious(view.Paths)
	return store
}

// draft returns what to save for a line, or nil if there is nothing.
func (g Guard) draft(view disk.View, request Request, plan effect.Plan, ledger loss.Ledger) *undo.Draft {
	d := g.store(view).Draft(plan, ledger)
	if request.Caller == policy.Agent {
		d.Watch(plan, ledger)
	}
	if d.IsEmpty() {
		return nil
	}
	return d
}

// decide gives the verdicts that a request asks for.
func (g Guard) decide(ctx context.Context, view disk.View, request Request, a *Assessment, ledger loss.Ledger) {
	settings := g.Config.Settings
	if !request.Hook {
		a.Verdict = settings.Decide(a.Selection, a.Context, request.Caller)
	}
	if !request.Hook && !request.Preview {
		return
	}
	if len(a.Findings) > 0 {
		settings.Exceptions = located(view, settings.Exceptions)
	}
	conversation := sync.OnceValue(func() *undo.Conversation { return g.store(view).Conversation(request.Conversation) })
	saving := policy.Saving{
		LosesWork: a.Undo != nil && a.Undo.LosesRows || slices.ContainsFunc(ledger.Entries, func(e *loss.Entry) bool {
			return !e.Unknown.Has(loss.Outdated) && e.Lost.HasWork() && e.Act != effect.Shred
		}),
		IsOwn: func(part loss.Ledger) bool { return conversation().Owns(part) },
		Obstacle: sync.OnceValue(func() error {
			if a.Undo == nil {
				return g.store(view).Forecast(a.Plan, ledger)
			} else if a.Undo.OnlyEdits {
				return nil
			}
			return a.Undo.Obstacle
		}),
	}
	if request.Hook {
		a.Verdict = settings.Admit(a.Selection, a.Context, request.Caller, saving)
		switch {
		case request.Caller != policy.Person || a.Verdict.Action != policy.Ask:
		case request.IsPaused != nil && request.IsPaused():
			a.Verdict = settings.Paused(a.Verdict, a.Selection)
		default:
			a.Offers = offers(view, settings, a, saving)
		}
		return
	}
	forPerson, forAgent := settings.Reselect(a.Selection, policy.Person), settings.Reselect(a.Selection, policy.Agent)
	if g.Installed != nil {
		g.protect(ctx, view, request, a.Plan, &forAgent)
	}
	a.Hooks = &Hooks{Person: settings.Admit(forPerson, a.Context, policy.Person, saving), Agent: settings.Admit(forAgent, a.Context, policy.Agent, saving)}
	saving.IsOwn = func(part loss.Ledger) bool { return len(part.Lost().Commits)+len(part.Lost().Stashes) == 0 }
	a.Hooks.PassesIfOwn = !a.Hooks.Agent.AgentAllowed && settings.Admit(forAgent, a.Context, policy.Agent, saving).AgentAllowed
}

// Admit saves what a line destroys, once it may run. The bytes that it writes are added to progress, which may be nil.
// An error means that some work is not saved. It stops the line if [Assessment.Stops] says so.
func (a Assessment) Admit(ctx context.Context, call undo.Call, progress *atomic.Int64) (undo.Receipt, error) {
	if a.Undo == nil {
		return undo.Receipt{}, nil
	}
	call.Dir = undo.Path(a.Dir)
	return a.Undo.Begin(ctx, call, progress)
}

// Stops reports whether a failure of [Assessment.Admit] is a new reason to stop the line.
func (a Assessment) Stops(failure error) bool {
	return failure != nil && !a.Undo.OnlyEdits && a.Verdict.UnsavedBecause == ""
}

// protect adds the findings for an agent's changes to the guard itself.
func (g Guard) protect(ctx context.Context, view disk.View, request Request, plan effect.Plan, selection *policy.Selection) {
	first := true
	for _, step := range plan.Steps {
		if step.Restores == nil {
			continue
		}
		// What a second one finds depends on the first, unless it names its entry.
		isSure := first || len(step.Restores.Operands) > 0 && g.store(view).Has(step.Restores.Operands[0])
		if first = false; !isSure || !g.restoresOwn(ctx, view, request, step) {
			step.Asset = effect.UndoStore
		}
	}
	selection.Protect(plan, view.Paths, func() []policy.Protected {
		protected := slices.Concat(g.Config.Protected(g.Host), g.Installed(g.Host))
		if store := undo.Dir(g.Host); store != "" {
			protected = append(protected, policy.Protected{Asset: effect.UndoStore, Path: store})
		}
		return protected
	})
}

// restoresOwn reports whether an agent's "shellfirm undo" would find an entry of its own conversation, or none.
func (g Guard) restoresOwn(ctx context.Context, view disk.View, request Request, step *effect.Step) bool {
	view.Host.Dir = step.Command.Dir
	store := g.store(view)
	if request.Hook {
		_ = store.Settle(ctx) // The command would do the same, and the answer depends on it.
	}
	plan, _, err := store.Choose(ctx, undo.Request{Restore: *step.Restores})
	if err != nil {
		return step.Command.Dir != ""
	}
	// Outside a hook the conversation is not known.
	return plan.Entry.Agent != "" && (plan.Entry.Session == request.Conversation || !request.Hook)
}
