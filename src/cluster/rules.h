/* Makes a clustering obey what the user has said. It comes after the method, so that it holds
 * for every method alike. */
#pragma once

#include "cluster/matrix.h"

typedef enum {
  FC_RULE_NAME,  /* the track's person has this name; one name is one person */
  FC_RULE_MERGE, /* the two tracks' people are one */
  FC_RULE_SPLIT, /* the two tracks are different people, each with the tracks most like it */
  FC_RULE_MOVE,  /* this track alone goes to the other's person, or, with no other, to a new one */
} FcRuleKind;

typedef struct {
  FcRuleKind kind;
  guint track, other; /* other is FC_NOBODY where there is none */
  const char *name;
} FcRule;

/* Rewrites @labels, one for each row of @vectors, each below that count or FC_NOBODY, so that
 * @rules (FcRule) hold. Where rules contradict each other, the later wins. @whole holds each
 * track's first piece, which has the same label; pieces go together. */
void fc_rules_apply (
    const GArray *rules, const FcMatrix *vectors, const guint *whole, guint *labels);
