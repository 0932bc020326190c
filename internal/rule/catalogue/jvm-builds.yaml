programs: [mvn, mvnw, gradle, gradlew]
grammar: {attached: [-D, -P], valued: [-x, --exclude-task]}
except:
  - program: [gradle, gradlew]
    flags: {any: [-m|--dry-run]}
rules:
  - id: database:jvm_drop_all
    severity: Critical
    description: Has Flyway or Liquibase drop every object in the schema.
    operands: &drops {any: ["flyway:clean|*:flyway-maven-plugin:*clean", "flywayClean|*:flywayClean", "dropAll|*:dropAll", "*liquibaseDropAll"]}
    or:
      # Gradle's help is one more task, unless it is given --task.
      - {program: [gradle, gradlew], command: help, operands: *drops, flags: {none: [--task]}, ignores_help: true}
    match:
      - mvn flyway:clean flyway:migrate
      - ./gradlew :app:flywayClean
      - ./mvnw liquibase:dropAll
      - ./gradlew help flywayClean
      - ./gradlew :app:liquibaseDropAll
    no_match:
      - mvn clean flyway:migrate
      - ./gradlew flywayClean --dry-run
      - ./gradlew help --task flywayClean
      - ./gradlew build -x flywayClean

  - id: database:jvm_rollback
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    operands:
      any: ["flyway:undo|*:flyway-maven-plugin:*undo", "flywayUndo|*:flywayUndo", "liquibase:rollback|*:liquibase-maven-plugin:*rollback",
        "*rollbackCount|*rollbackToDate", "*liquibaseRollback|*liquibaseRollbackCount|*liquibaseRollbackToDate"]
    or:
      # Any plugin may call a task "rollback".
      - {operands: {any: ["rollback|*:rollback"]}, flags: {any: ["-P=liquibase*"]}}
    match:
      - mvn liquibase:rollback -Dliquibase.rollbackCount=1
      - ./gradlew :app:flywayUndo
      - ./gradlew rollbackToDate -PliquibaseDate=2026-03-01
      - ./gradlew rollback -PliquibaseTag=v1
    no_match:
      - mvn liquibase:rollbackSQL
      - mvn release:rollback
      - ./gradlew rollback
      - ./gradlew rollbackCountSql -PliquibaseCount=1

  - id: base:gradle_uninstall_app
    severity: High
    description: Uninstalls the Android app from every attached device, with all that it has stored there.
    alternative: ./gradlew installDebug
    alternative_info: Installing over the app keeps its data.
    program: [gradle, gradlew]
    operands: {any: ["uninstall*Debug|*:uninstall*Debug", "uninstall*Release|*:uninstall*Release", "uninstallAll|*:uninstallAll"]}
    match: ["./gradlew :app:uninstallDebug", ./gradlew uninstallAll]
    no_match: [./gradlew installDebug, ./gradlew uninstallDebugAndroidTest]
