// The agents and models that are to try one prompt, and starting them.

import { useState } from "react";
import { call } from "../api/calls";
import type { AgentInfo, AgentKind, Catalog, ThreadId, TurnId, WorktreeBases } from "../api/generated";
import type { Reading } from "../api/useCall";
import { showCompare } from "../attempts/CompareDialog";
import { AGENTS } from "../parts/agents/kinds";
import { draftOf, imagesOf, removeImages, setDraft, useDraft } from "../parts/drafts/store";
import { titleFor } from "../parts/drafts/title";
import { toNewImage } from "../parts/images/attachment";
import { sentence } from "../parts/lib/sentence";
import { findCommand } from "../parts/prompt/commands";
import { type Option, optionsOf, type Settings } from "../parts/prompt/options";
import type { Place } from "../parts/threads/place";
import { selectNewThread } from "../parts/threads/store";
import { fitSettings, useChoices, type Way, wantedOf } from "./choices";
import { NOT_YET, obstacleOf, refusedCommand } from "./DraftBox";
import { isConfigurable, useCatalog } from "./useCatalog";

export const FEWEST_WAYS = 2;
export const MOST_WAYS = 4;

const COMMANDS = [
  ...NOT_YET,
  ...["model", "effort", "access"].map((name) => refusedCommand(name, `Choose the ${name} in each attempt’s row.`)),
];

export interface WayRow {
  agent: AgentKind;
  /** Absent if the computer no longer lists it. */
  info?: AgentInfo;
  settings?: Settings;
  options: Option[];
  catalog: Reading<Catalog>;
}

/** What the attempts start from. */
type Origin = { folder: string } | { threadId: ThreadId; turnId: TurnId };

interface Options {
  place: Place;
  draftId: string;
  agents: AgentInfo[];
  /** The agent that the prompt would otherwise go to. Without one there are no rows. */
  lead: AgentKind | undefined;
}

export type Ways = ReturnType<typeof useWays>;

export function useWays({ place, draftId, agents, lead }: Options) {
  const { computer } = place;
  const choices = useChoices();
  const { text, images } = useDraft(draftId);
  const [editedFor, setEditedFor] = useState<string>();
  const situation = `${lead} ${computer}`;
  const isEdited = editedFor === situation;
  const wayOf = (agent: AgentKind): Way => ({ agent, ...wantedOf(choices, computer, agent) });

  /** An agent that has no row yet, or else the last one again, for another of its models. */
  function withAnother(ways: Way[], last: AgentKind): Way[] {
    const unused = agents.find((info) => isConfigurable(info) && ways.every(({ agent }) => agent !== info.agent));
    return [...ways, wayOf(isScript(last) ? last : (unused?.agent ?? last))];
  }

  // Rows that were last all Shell must not come back for a prompt that was meant for a model, nor the other way round.
  const stored = choices.ways?.[computer];
  const suits = stored && lead && (isEdited || stored.every(({ agent }) => isScript(agent) === isScript(lead)));
  const ways = suits ? stored : lead ? withAnother([wayOf(lead)], lead) : [];

  function change(next: Way[]) {
    setEditedFor(situation);
    useChoices.setState((now) => ({ ways: { ...now.ways, [computer]: next } }));
  }

  // Each agent is asked once, however many rows it has.
  const kinds = [...new Set(ways.map(({ agent }) => agent))];
  const infoOf = (kind: AgentKind | undefined) => agents.find(({ agent }) => agent === kind);
  const firstCatalog = useCatalog(place, infoOf(kinds[0]));
  const catalogs = [
    firstCatalog,
    useCatalog(place, infoOf(kinds[1])),
    useCatalog(place, infoOf(kinds[2])),
    useCatalog(place, infoOf(kinds[3])),
  ];

  const rows = ways.map((way, index): WayRow => {
    const { agent } = way;
    const [info, catalog] = [infoOf(agent), catalogs[kinds.indexOf(agent)] ?? firstCatalog];
    if (!isConfigurable(info)) return { agent, info, options: [], catalog };
    const settings = fitSettings(way, info, catalog.result);
    const configure = (changes: Partial<Settings>) => change(ways.with(index, { agent, ...settings, ...changes }));
    return { agent, info, settings, options: optionsOf(settings, info, catalog.result, configure), catalog };
  });
  const runsScripts = kinds.length > 0 && kinds.every(isScript);
  const obstacle = obstacleIn(rows, images.length);
  const canStart = rows.length > 0 && !obstacle && (text.trim() !== "" || images.length > 0);

  /** Opens Compare once they have all been made, after `onStarted`. The draft stays until then. */
  async function start(origin: Origin, onStarted: () => void) {
    const [prompt, attached] = [draftOf(draftId), imagesOf(draftId)];
    findCommand(prompt, COMMANDS)?.();
    if (!canStart || !kinds[0]) return;
    const { threads } = await call("attempts/start", {
      computer,
      ...origin,
      attempts: rows.map(({ agent, settings }) => ({
        agent,
        access: settings?.access,
        model: settings?.model ?? undefined,
        effort: settings?.effort ?? undefined,
      })),
      text: prompt,
      images: attached.length > 0 ? await Promise.all(attached.map(toNewImage)) : undefined,
      title: titleFor(prompt, kinds[0]),
      attended: true,
      setup: true,
      ask: true,
    });
    change(ways);
    removeImages(draftId, attached);
    // What was typed on meanwhile stays.
    const typed = draftOf(draftId);
    if (typed.startsWith(prompt)) setDraft(draftId, typed.slice(prompt.length).trimStart());
    const [first] = threads;
    if (first) await selectNewThread(first.id);
    onStarted();
    if (first) showCompare(first);
  }

  return {
    rows,
    obstacle,
    canStart,
    start,
    label: rows.length > 0 ? `Start ${rows.length} attempts` : "Start",
    /** For the `DraftBox`. */
    field: {
      placeholder: runsScripts ? "Type a shell script to run in each…" : "What should they all do?",
      runsScripts,
      takesImages: rows.some(({ info }) => info?.takesImages),
      commands: COMMANDS,
      catalog: firstCatalog,
    },
    choose: (index: number, agent: AgentKind) => change(ways.with(index, wayOf(agent))),
    add: () => kinds[0] && change(withAnother(ways, ways.at(-1)?.agent ?? kinds[0])),
    remove: (index: number) => change(ways.toSpliced(index, 1)),
  };
}

/** Nothing if the folder can have them, or while that is not known. */
export function whyNoAttempts(bases: WorktreeBases | undefined): string | undefined {
  return bases?.problem ? `Each attempt needs a worktree. ${sentence(bases.problem)}` : undefined;
}

function isScript(agent: AgentKind): boolean {
  return AGENTS[agent].runsScripts;
}

function obstacleIn(rows: WayRow[], images: number): string | undefined {
  if (new Set(rows.map(({ agent }) => isScript(agent))).size > 1) {
    return "Shell would run this prompt as a script. Choose Shell for all of the attempts, or for none.";
  }
  const obstacles = rows.map(({ agent, info, options }, index) => {
    if (!info) return `${AGENTS[agent].name} is not among this computer’s agents. Choose another agent.`;
    const problem = options.find((option) => option.problem)?.problem;
    return obstacleOf(info, images) ?? (problem && `Attempt ${index + 1}: ${sentence(problem)}`);
  });
  return obstacles.find(Boolean);
}
