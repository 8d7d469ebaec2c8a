"""How the hyperparameters relate to the arbitrary origin and units of the scale.

No prior is stated here. These maps only shape proposals, which the declared density then judges.
"""

import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from idealpoint.inference.density import Coordinates
from idealpoint.inference.native import NativeFunction

FRAME = ("ideal_point_mean", "ideal_point_variance", "ideal_point_precision")


def compile_frame(coordinates: Coordinates, *, bounded: bool) -> NativeFunction:
    """From `hypers`: the ideal points' prior centre, a root of its covariance, and the inverse.

    Bouncing off the ends of a `bounded` prior needs a diagonal metric, so its frame stands still.
    """
    structure, dims = coordinates.structure, coordinates.structure.specification.dims
    mean, variance, precision = (
        None
        if bounded or (variable := structure.follower(name)) is None
        else structure.natural(variable)
        for name in FRAME
    )
    if precision is None:
        spread = pt.ones(dims) if variance is None else pt.sqrt(variance)
        axes, inverse = pt.eye(dims) * spread, pt.eye(dims) / spread
    else:
        inverse = pt.linalg.cholesky(precision[::-1, ::-1])[::-1, ::-1].T
        axes = pt.tril(pt.linalg.inv(inverse))
    outputs = [pt.zeros(dims) if mean is None else mean, axes, inverse]
    return NativeFunction([coordinates.hypers], coordinates.express(outputs))


def compile_transport(coordinates: Coordinates) -> NativeFunction:
    """The hyperparameters that go with positions ``matrix @ x + shift``, and the log Jacobian.

    The inputs are `hypers` and the arrays of `moves.state.Affine`.
    """
    structure, dims = coordinates.structure, coordinates.structure.specification.dims
    matrix, inverse = (pt.matrix(shape=(dims, dims)) for _ in range(2))
    shift, stretch, whole = (pt.vector(shape=(length,)) for length in (dims, dims, 1))
    log_volume = pt.log(stretch).sum()

    def moved(name: str, old: TensorVariable) -> tuple[TensorVariable, TensorVariable]:
        if name == "ideal_point_mean":
            return shift + pt.where(whole, (matrix * old).sum(axis=1), old), whole[0] * log_volume
        if name == "discrimination_variance":
            new, log_jacobian = old * pt.exp(-2 * log_volume / dims), -2 * log_volume / dims
        elif name.endswith("variance"):
            new, log_jacobian = old * stretch**2, 2 * log_volume
        else:
            new, log_jacobian = inverse.T @ old @ inverse, -(dims + 1) * log_volume
        if name in FRAME:
            return new, log_jacobian
        return pt.where(whole[0], new, old), whole[0] * log_jacobian

    hypers, log_jacobian = coordinates.hypers, pt.constant(0.0, dtype="float64")
    for name in (*FRAME, "discrimination_variance", "increment_variance", "increment_precision"):
        if (variable := structure.follower(name)) is None:
            continue
        old, (new, on_own_scale) = (
            structure.value(variable),
            moved(name, structure.natural(variable)),
        )
        log_jacobian += on_own_scale
        if (transform := structure.model.rvs_to_transforms[variable]) is not None:
            parameters = variable.owner.inputs
            new = transform.forward(new, *parameters)
            change = transform.log_jac_det(old, *parameters) - transform.log_jac_det(
                new, *parameters
            )
            log_jacobian += change.sum()
        hypers = hypers[coordinates.slices[old.name]].set(new.ravel())
    inputs = [coordinates.hypers, matrix, inverse, shift, stretch, whole]
    return NativeFunction(inputs, coordinates.express([hypers, log_jacobian]))
