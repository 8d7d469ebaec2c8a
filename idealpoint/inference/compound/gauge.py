"""How the hyperparameters relate to the arbitrary origin and units of the scale.

No prior is stated here. These maps only shape proposals, which the declared density then judges.
"""

import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from idealpoint.inference.compound.density import Coordinates
from idealpoint.internals.native import NativeFunction
from idealpoint.models.regression import DIRECTED, chamber_root, times


def frame_variables(coordinates: Coordinates) -> list[TensorVariable | None]:
    """The ideal points' mean and their variance or precision, where a move may change them."""
    chamber = coordinates.structure.roles.positions.chamber
    return [coordinates.follower(chamber.mean), coordinates.follower(chamber.spread)]


def compile_frame(coordinates: Coordinates, *, bounded: bool) -> NativeFunction:
    """From `hypers`: the ideal points' prior centre, a root of its covariance, and the inverse.

    Bouncing off the ends of a `bounded` prior needs a diagonal metric, so its frame stands still.
    """
    structure, dims = coordinates.structure, coordinates.structure.specification.dims
    mean, spread = (None, None) if bounded else frame_variables(coordinates)
    if spread is None or spread.ndim == 1:
        units = pt.ones(dims) if spread is None else pt.sqrt(spread)
        axes, inverse = pt.eye(dims) * units, pt.eye(dims) / units
    else:
        inverse = pt.linalg.cholesky(spread[::-1, ::-1])[::-1, ::-1].T
        axes = pt.tril(pt.linalg.inv(inverse))
    outputs = [pt.zeros(dims) if mean is None else mean, axes, inverse]
    return NativeFunction([structure.symbols.hypers], coordinates.express(outputs))


def compile_transport(coordinates: Coordinates) -> NativeFunction:
    """The hyperparameters that go with positions ``matrix @ x + shift``, and the log Jacobian.

    The inputs are `hypers` and the map's arrays in `moves.affine.Affine`.
    """
    structure, dims = coordinates.structure, coordinates.structure.specification.dims
    roles, chamber = structure.roles, structure.roles.positions.chamber
    matrix, inverse = (pt.matrix(shape=(dims, dims)) for _ in range(2))
    shift, stretch, whole = (pt.vector(shape=(length,)) for length in (dims, dims, 1))
    log_volume = pt.log(stretch).sum()
    # The hyperparameters that are one number for all dimensions, with the power of the units.
    powers = {kind.slab.spread: -2 for kind, _ in roles.kinds} | dict(roles.positions.powers)

    def moved(declared: TensorVariable, old: TensorVariable) -> tuple[TensorVariable, ...]:
        if declared is chamber.mean:
            return shift + pt.where(whole, (matrix * old).sum(axis=1), old), whole[0] * log_volume
        if any(declared is each for each in roles.positions.logs):
            new, log_jacobian = old + log_volume / dims, 0.0
        elif declared in powers:
            log_jacobian = powers[declared] * log_volume / dims
            new = old * pt.exp(log_jacobian)
        elif old.ndim == 1:
            new, log_jacobian = old * stretch**2, 2 * log_volume
        else:
            new, log_jacobian = inverse.T @ old @ inverse, -(dims + 1) * log_volume
        if declared is chamber.spread:
            return new, log_jacobian
        return pt.where(whole[0], new, old), whole[0] * log_jacobian

    hypers, log_jacobian = structure.symbols.hypers, pt.constant(0.0, dtype="float64")
    others = *powers, *roles.positions.spreads, *roles.positions.logs
    for declared in (chamber.mean, chamber.spread, *others):
        if (variable := coordinates.follower(declared)) is None:
            continue
        old, (new, on_own_scale) = structure.value(variable), moved(declared, variable)
        log_jacobian += on_own_scale
        if (transform := structure.model.rvs_to_transforms[variable]) is not None:
            parameters = variable.owner.inputs
            new = transform.forward(new, *parameters)
            log_jacobian += transform.log_jac_det(old, *parameters).sum()
            log_jacobian -= transform.log_jac_det(new, *parameters).sum()
        hypers = hypers[coordinates.place(variable)].set(new.ravel())

    # Effects are in units of the chamber's spread. They move so that their coefficients follow
    # the positions, or stay as they are if only the frame moves.
    spread = coordinates.follower(chamber.spread)
    root = chamber_root(spread, dims)[0]
    back = chamber_root(None if spread is None else moved(chamber.spread, spread)[0], dims)[1]
    for target in DIRECTED:
        effect = coordinates.follower(roles.declared.get(f"{target}_effect"))
        if effect is not None and structure.model.rvs_to_transforms[effect] is None:
            new = times(times(effect, pt.where(whole[0], times(root, matrix.T), root)), back)
            hypers = hypers[coordinates.place(effect)].set(new.ravel())
            of_roots = pt.log((root * back * pt.eye(dims)).sum(axis=0)).sum()
            log_jacobian += structure.value(effect).shape[0] * (whole[0] * log_volume + of_roots)
    inputs = [structure.symbols.hypers, matrix, inverse, shift, stretch, whole]
    return NativeFunction(inputs, coordinates.express([hypers, log_jacobian]))
