//! Foxglove's messages, with the fields that a log fills. `ci/check_log.py` holds them to Foxglove's own.

use super::proto::messages;

messages! {
    package "google.protobuf";

    Timestamp {
        required int64 seconds = 1;
        required int32 nanos = 2;
    }
}

messages! {
    package "foxglove";

    Vector3 {
        required double x = 1;
        required double y = 2;
        required double z = 3;
    }

    Quaternion {
        required double x = 1;
        required double y = 2;
        required double z = 3;
        required double w = 4;
    }

    Pose {
        required message(Vector3) position = 1;
        required message(Quaternion) orientation = 2;
    }

    PoseInFrame {
        required message(Timestamp) timestamp = 1;
        required string frame_id = 2;
        required message(Pose) pose = 3;
    }

    PosesInFrame {
        required message(Timestamp) timestamp = 1;
        required string frame_id = 2;
        repeated message(Pose) poses = 3;
    }

    FrameTransform {
        required message(Timestamp) timestamp = 1;
        required string parent_frame_id = 2;
        required string child_frame_id = 3;
        required message(Vector3) translation = 4;
        required message(Quaternion) rotation = 5;
    }

    LaserScan {
        required message(Timestamp) timestamp = 1;
        required string frame_id = 2;
        required message(Pose) pose = 3;
        required double start_angle = 4;
        required double end_angle = 5;
        repeated double ranges = 6;
    }

    Color {
        required double r = 1;
        required double g = 2;
        required double b = 3;
        required double a = 4;
    }

    CubePrimitive {
        required message(Pose) pose = 1;
        required message(Vector3) size = 2;
        required message(Color) color = 3;
    }

    SceneEntity {
        required message(Timestamp) timestamp = 1;
        required string frame_id = 2;
        required string id = 3;
        required bool frame_locked = 5;
        repeated message(CubePrimitive) cubes = 8;
    }

    SceneUpdate {
        repeated message(SceneEntity) entities = 2;
    }

    LocationFix {
        required double latitude = 1;
        required double longitude = 2;
        required message(Timestamp) timestamp = 6;
        required string frame_id = 7;
    }

    Log {
        required message(Timestamp) timestamp = 1;
        required int32(Level: UNKNOWN DEBUG INFO WARNING ERROR FATAL) level = 2;
        required string message = 3;
        required string name = 4;
    }
}
