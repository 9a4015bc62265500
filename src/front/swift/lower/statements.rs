//! Adds the effects of one point.

use ownlog_datalog::data::Value;

use super::declare::Declarer;
use super::steps::Step;
use crate::facts::schema::{ConsumeOperatorAt, DiscardedAt, FieldAssignedAt};
use crate::front::body::Effect;
use crate::front::source_map::{Mention, Role};
use crate::front::swift::effects::Action;

/// The operand number of a consume is its position among all the effects of its instruction.
pub fn lower(declarer: &mut Declarer<'_, '_>, step: &Step<'_>) {
    let point = step.point;
    let site = declarer.locator.instruction(step.instruction);
    declarer.map.set_point(point, site);
    for (operand, written) in (0..).zip(step.effects) {
        let place = declarer.symbol(written.place);
        let facts = &mut declarer.builder.facts;
        let (effect, role) = match written.action {
            Action::Def => (Effect::Def(place), Role::Definition),
            Action::Use | Action::Modify => (Effect::Use(place), Role::Use),
            Action::Consume => (Effect::Consume(place), Role::Consume),
            Action::Replace => {
                facts.add(FieldAssignedAt { place, point });
                (Effect::Use(place), Role::Use)
            }
            Action::End => {
                facts.add(ConsumeOperatorAt { place, point });
                (Effect::Destroy(place), Role::Consume)
            }
            Action::Discard => {
                facts.add(DiscardedAt { place, point });
                continue;
            }
        };
        declarer.builder.effect_on_value(point, effect, operand);
        let own = &declarer.places[written.place];
        if let Some(site) = declarer.locator.mention(written, own, step.instruction) {
            let is_numbered = matches!(effect, Effect::Consume(_) | Effect::Destroy(_));
            declarer.map.mentions.push(Mention {
                point: Some(point),
                place,
                role,
                operand: is_numbered.then_some(operand as Value),
                site,
            });
        }
    }
}
