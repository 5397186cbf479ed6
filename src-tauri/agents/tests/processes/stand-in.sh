#!/bin/bash
# Stands in for an agent's program, and for a login shell. It answers just enough of each protocol to get on, until a
# line holds the text of ./hang-at. From then on it reads nothing, and it and its children ignore TERM.
trap '' TERM
result='{"protocolVersion":1,"agentCapabilities":{"loadSession":true},"sessionId":"s","config":{"model":"m"},"thread":{"id":"t"}}'
while [[ -e hang-at ]] && read -r line && [[ $line != *"$(<hang-at)"* ]]; do
  if [[ $line =~ \"request_id\":(\"[0-9]+\") ]]; then
    echo "{\"type\":\"control_response\",\"response\":{\"request_id\":${BASH_REMATCH[1]}}}"
  elif [[ $line =~ \"id\":([0-9]+) ]]; then
    echo "{\"id\":${BASH_REMATCH[1]},\"result\":$result}"
  fi
done
sleep 600 &
ids="$$ $!"
# What a login shell detaches, such as a key agent, is the user's own.
if [[ $1 != -l ]]; then
  setsid sleep 600 &
  ids+=" $!"
fi
echo "$ids" >>"$HOME/hanging"
exec sleep 600
