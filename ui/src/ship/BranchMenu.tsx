import * as Menu from "@radix-ui/react-dropdown-menu";
import { ChevronDown, CircleX, ExternalLink, GitBranch, MessageSquare } from "lucide-react";
import { Fragment } from "react";
import type { GitStatus, PullRequest, ThreadSummary } from "../api/generated";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { isDialogOpen } from "../parts/overlays/dialogs";
import menu from "../parts/overlays/Menu.module.css";
import { menuLayer } from "../parts/overlays/menuLayer";
import { PickerItem } from "../parts/prompt/Picker";
import type { Command } from "./actions";
import { handOverFeedback, openInBrowser } from "./pullRequest";
import styles from "./ship.module.css";
import { failedChecks, isOpen, OPERATIONS, pullRequestFacts, standing } from "./words";

interface Props {
  thread: ThreadSummary;
  status: GitStatus;
  request: PullRequest | undefined;
  groups: Command[][];
}

export function BranchMenu({ thread, status, request, groups }: Props) {
  const { ahead, behind, operation } = status;
  const branch = status.branch ?? "No branch";
  const apart = [ahead > 0 && `↑${ahead}`, behind > 0 && `↓${behind}`].filter(Boolean).join(" ");
  const label = ["Branch:", branch, apart, operation && OPERATIONS[operation]].filter(Boolean).join(" ");
  const underWay = operation ? ` A ${OPERATIONS[operation]} is under way.` : "";
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>
        <Button look="quiet" small aria-label={label} title={`${branch}\n${standing(status)}${underWay}`}>
          <GitBranch />
          <bdi className="one-line">{branch}</bdi> {apart && <span>{apart}</span>}{" "}
          {operation && <span className={styles.operation}>{OPERATIONS[operation]}</span>}
          <ChevronDown className={styles.chevron} />
        </Button>
      </Menu.Trigger>
      <Menu.Portal container={menuLayer}>
        <Menu.Content
          className={`${menu.menu} ${styles.menu}`}
          align="end"
          sideOffset={6}
          collisionPadding={8}
          loop
          // What was chosen may have put the focus in a dialog or a field.
          onCloseAutoFocus={(event) =>
            (isDialogOpen() || document.activeElement !== document.body) && event.preventDefault()
          }
        >
          <Menu.Label className={styles.caption}>
            <b>{branch}</b>
            {standing(status)}
          </Menu.Label>
          {request && <PullRequestItems thread={thread} request={request} />}
          {groups.map((group, index) => (
            <Fragment key={index}>
              <Menu.Separator className={menu.separator} />
              {group.map(({ id, title, icon: Icon, run, applies }) => (
                <Menu.Item key={id} className={menu.item} disabled={!applies(status)} onSelect={() => run(thread)}>
                  <Icon />
                  {title}
                </Menu.Item>
              ))}
            </Fragment>
          ))}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}

function PullRequestItems({ thread, request }: { thread: ThreadSummary; request: PullRequest }) {
  const canHandOver = isOpen(request) && !AGENTS[thread.agent].runsScripts;
  return (
    <>
      <Menu.Separator className={menu.separator} />
      <Menu.Label className={styles.caption}>{pullRequestFacts(request)}</Menu.Label>
      <PickerItem
        icon={ExternalLink}
        label={`View pull request #${request.number}`}
        run={() => openInBrowser(request.url)}
      />
      {canHandOver && failedChecks(request) > 0 && (
        <PickerItem
          icon={CircleX}
          label="Hand failed checks to the agent"
          run={() => handOverFeedback(thread.id, "checks")}
        />
      )}
      {canHandOver && (
        <PickerItem
          icon={MessageSquare}
          label="Hand review comments to the agent"
          run={() => handOverFeedback(thread.id, "comments")}
        />
      )}
    </>
  );
}
